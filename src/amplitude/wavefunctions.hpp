#pragma once

#include <span>
#include <vector>

#include "graph/complex.hpp"
#include "kinematics/four_vector.hpp"

namespace ampforge::amplitude {

using graph::Complex;
using graph::Real;
using kinematics::FourVector;

/// The spin states of an external particle, all with the same norm, which is left out to save its square
/// root.
struct SpinStates {
  std::vector<std::vector<Complex>> states;
  Real weight = 1;  ///< The factor that a squared amplitude needs.
};

/// The helicities of the states, in their order: -1 and 1, with 0 between them for a massive vector.
[[nodiscard]] std::vector<int> helicities(int spin, bool massive);

/// `p` is the particle's own momentum, with positive energy; `mass` is a literal zero if it is massless.
/// Fermions are column spinors: u if incoming and v if outgoing. Vectors have no time component unless
/// longitudinal.
///
/// If `any_basis`, the states are not helicities but the cheapest complete set, good only for a sum over all
/// of them: real linear polarisations, and spins along z in a massive fermion's rest frame.
[[nodiscard]] SpinStates spin_states(int spin, const FourVector& p, const Real& mass, bool incoming,
                                     bool any_basis);

/// A propagator's numerator applied to an amputated current, whose legs carry the outgoing momentum `p`: 1,
/// or
/// (-pslash + m) C^-1, or 1 - p p / M^2 (unitary gauge; Feynman gauge if massless). `mass_term` is m or 1 /
/// M^2.
void apply_numerator(int spin, const FourVector& p, const Real& mass_term, std::span<Complex> current);

}  // namespace ampforge::amplitude
