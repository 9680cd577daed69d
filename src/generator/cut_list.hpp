#pragma once

#include <compare>
#include <limits>
#include <span>
#include <vector>

#include "generator/final_state.hpp"
#include "generator/settings.hpp"

namespace ampforge::generator {

enum class Observable {
  pt,            ///< Of the members' summed momentum.
  mass,          ///< Of the members' summed momentum.
  mass_veto,     ///< The same, but the mass must lie outside the window.
  energy,        ///< Of one particle, in the partonic rest frame.
  rapidity,      ///< Absolute, of one particle.
  delta_r,       ///< Of two particles, with rapidity.
  kt,            ///< Of two particles: the lesser pT times Delta R.
  durham,        ///< Of two particles: 2 E sin(theta / 2) with the lesser energy, in the partonic rest frame.
  ranked_pt,     ///< Of the member that is number `rank` by falling pT.
  ranked_pt_or,  ///< The same, but one of all cuts of this kind suffices.
  summed_pt,     ///< Scalar sum over the `rank` hardest members.
  tag_rapidity,  ///< The lesser absolute rapidity of the two hardest members, which lie in opposite
                 ///< hemispheres.
  tag_gap,       ///< The rapidity gap of the same two.
  impossible,    ///< The settings need a particle that the process lacks.
};

/// An observable must lie in [min, max], in GeV where it has a unit.
struct Cut {
  static constexpr double unlimited = std::numeric_limits<double>::infinity();

  Observable observable = Observable::pt;
  unsigned members = 0;  ///< Bit i stands for final particle i.
  int rank = 0;
  double min = 0;
  double max = unlimited;

  std::partial_ordering operator<=>(const Cut&) const = default;
};

/// The cuts that can reject an event with this final state, sorted. They have MadGraph's meaning.
[[nodiscard]] std::vector<Cut> list_cuts(const Settings& settings,
                                         const std::vector<FinalParticle>& particles,
                                         std::span<const DecayedParticle> decayed);

}  // namespace ampforge::generator
