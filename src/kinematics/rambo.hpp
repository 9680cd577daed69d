#pragma once

#include <span>
#include <vector>

#include "kinematics/four_vector.hpp"

namespace ampforge::kinematics {

struct PhaseSpacePoint {
  std::vector<FourVector> momenta;
  /// Of the measure (2 pi)^4 delta^4(P - sum p) prod d^3p / ((2 pi)^3 2E) [GeV^(2n-4)].
  Real weight;
};

/// Two or more particles with these masses [GeV] and total `energy`, in their rest frame, from four uniform
/// numbers each. The weight is constant for massless particles. Source: R. Kleiss, W. J. Stirling and S. D.
/// Ellis, Comput. Phys. Commun. 40 (1986) 359.
[[nodiscard]] PhaseSpacePoint rambo(const Real& energy, std::span<const Real> masses,
                                    std::span<const Real> uniform);

}  // namespace ampforge::kinematics
