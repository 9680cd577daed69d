#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "generator/run.hpp"

namespace ampforge::script {

/// A finished run.
struct RunRecord {
  std::string name;                                    ///< Such as "run_01".
  std::filesystem::path events;                        ///< Empty for a point of a scan with no cross section.
  std::vector<std::pair<std::string, double>> values;  ///< Its point of a scan, under the table's titles.
  generator::RunResult result;
};

/// What a script needs from the program around it.
struct Host {
  generator::RunRequest request;  ///< With the device, the precision and the command.
  /// Calls generator::run. `threads` is the script's `nb_core`, or 0.
  std::function<generator::RunResult(const model::Model&, generator::RunRequest, int threads)> run;
  std::function<void(const RunRecord&)> record;
  std::function<void(std::string_view)> print;  ///< Results, in whole lines.
  std::function<void(std::string_view)> note;   ///< One message.
};

/// Checks a whole MadGraph script, and then carries it out. Messages call it `source`.
void run_script(std::string_view text, std::string_view source, const Host& host);

}  // namespace ampforge::script
