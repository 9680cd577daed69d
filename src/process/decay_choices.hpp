#pragma once

#include "process/expansion.hpp"

namespace ampforge::process {

/// Decays for the legs of one subprocess.
struct DecayChoice {
  std::vector<const Expanded*> decays;  ///< One for each leg; null if it is stable.
  double symmetry_factor = 1;           ///< With those of the decays themselves.
};

/// All ways to let the final legs decay. `written` has the subprocesses of each decay in the process string.
///
/// As in MadGraph: with as many decays as decaying legs, each leg takes its own. Otherwise each takes any.
[[nodiscard]] std::vector<DecayChoice> decay_choices(std::span<const Leg> legs,
                                                     std::span<const std::vector<Expanded>> written);

[[nodiscard]] inline int parent_of(const Expanded& decay) { return decay.recipe->legs[0].particle; }

}  // namespace ampforge::process
