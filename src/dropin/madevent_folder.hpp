#pragma once

#include <filesystem>

#include "dropin/description.hpp"

namespace ampforge::dropin {

/// One of the folders SubProcesses/P*.
struct MadEventSubprocess {
  /// Throws InputError.
  explicit MadEventSubprocess(std::filesystem::path folder);

  std::filesystem::path path;
  std::vector<int> codes;  ///< Of its first flavours, which stand for all.
  int incoming = 2;
  Numbering numbering;
  bool has_merging_channels = false;  ///< Its bridge takes the argument `igraph`.

  /// Its process string, with all coupling orders and decays. Throws InputError.
  [[nodiscard]] std::string process() const;
};

/// What MadGraph's `output madevent_simd` or `output madevent_gpu` wrote.
struct MadEventFolder {
  /// Throws InputError.
  explicit MadEventFolder(const std::filesystem::path& path);

  std::string model = "sm";  ///< Its copy of the model, or else the model's name.
  bool complex_mass_scheme = false;
  bool t_channel_widths = false;
  std::vector<std::filesystem::path> subprocesses;
};

}  // namespace ampforge::dropin
