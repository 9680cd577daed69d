#pragma once

#include "script/folder.hpp"
#include "script/process_setup.hpp"

namespace ampforge::script {

/// The words of `launch`, or of `generate_events` and `multi_run` in MadEvent's own shell.
struct Launch {
  std::vector<std::string> arguments;  ///< Those that are no options.
  std::string run_name;                ///< Empty for the next number.
  bool reweights = false;
  bool asks_nothing = false;
  bool opens_shell = false;
  std::int64_t samples = 1;  ///< The file gets this many times `nevents`.

  /// Throws InputError.
  Launch(Context& context, const Command& command);
};

/// Takes the launch's answers from the front of `script`, checks its runs and adds them to the plan.
void plan_launch(Context& context, Folder folder, const Launch& launch, ProcessSetup& setup,
                 Commands& script);

/// MadEvent's `print_results [RUN] [--path=FILE] [--mode=w|a]`: a line for each run that the folder holds by
/// then.
void plan_results(Context& context, const Folder& folder, const Command& command);

/// `reweight RUN`, with the folder's reweight card.
void plan_reweighting(Context& context, const Folder& folder, const Command& command);

}  // namespace ampforge::script
