#pragma once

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

/// The helicities of the states, in ascending order. A fermion's are -1 and 1.
[[nodiscard]] std::vector<int> all_helicities(int spin, bool massive);

/// `p` is the particle's own momentum, with positive energy; `mass` is a literal zero if it is massless.
/// Fermions are column spinors: u if incoming and v if outgoing. Vectors have no time component unless
/// longitudinal.
///
/// If `any_basis`, the states are not helicities but the cheapest complete set, good only for a sum over both
/// signs of the helicity: real linear polarisations, and spins along z in a massive fermion's rest frame.
[[nodiscard]] SpinStates spin_states(int spin, const FourVector& p, const Real& mass, bool incoming,
                                     bool any_basis);

/// Turns spinors into those of the opposite, negative mass.
void apply_gamma5(SpinStates& spinors);

/// States that are pure gauge, for a massless vector or tensor.
[[nodiscard]] SpinStates gauge_states(int spin, const FourVector& p, bool incoming);

}  // namespace ampforge::amplitude
