#pragma once

#include <span>

#include "generator/settings.hpp"
#include "process/definition.hpp"

namespace ampforge::generator {

struct Defaults {
  Settings settings;
  std::vector<std::string> notes;  ///< For the user: what followed from the processes.
};

/// The run card that MadGraph writes for these processes.
[[nodiscard]] Defaults madgraph_defaults(const model::Model& model,
                                         std::span<const process::Definition> processes);

/// Gives the settings that the user left alone the defaults that follow from the incoming particles: partons
/// come from protons, other beams have 500 GeV, and a decay has no cuts and its mass as its scale. Then lets
/// `xqcut` and `ptgmin` override the cuts that they replace. Returns notes for the user.
std::vector<std::string> settle_settings(const model::Model& model,
                                         std::span<const process::Definition> processes, Settings& settings);

}  // namespace ampforge::generator
