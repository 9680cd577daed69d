#pragma once

#include "generator/saved_run.hpp"
#include "model/param_card.hpp"
#include "script/commands.hpp"

// Processes as event files, gridpacks and unfinished runs hold them: in a proc card.
namespace ampforge::script {

/// The header block for a command line's processes.
[[nodiscard]] io::HeaderBlock proc_card_of(const model::ParamCard& card, bool complex_mass_scheme,
                                           std::string_view processes);

struct StoredProcess {
  model::ParamCard card;  ///< With the model's defaults.
  std::vector<process::Definition> processes;
  bool zerowidth_tchannel = true;
};

/// A model whose folder is not on this machine is looked up by its name. Throws InputError.
[[nodiscard]] StoredProcess stored_process(Commands proc_card, std::string_view source);

/// The arguments of generator::run.
struct StoredRun {
  model::Model model;
  generator::RunRequest request;
};

/// Throws InputError.
[[nodiscard]] StoredRun stored_run(const generator::Job& job, const std::string& source);

}  // namespace ampforge::script
