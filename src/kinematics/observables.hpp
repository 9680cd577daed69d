#pragma once

#include <span>

#include "kinematics/four_vector.hpp"

/// Collider observables of four-vectors, with the beams along z.
namespace ampforge::kinematics {

/// The sum of those whose bits are set.
[[nodiscard]] FourVector summed(std::span<const FourVector> momenta, unsigned bits);

[[nodiscard]] Real rapidity(const FourVector& p);
[[nodiscard]] Real pseudorapidity(const FourVector& p);
/// From 0 to pi.
[[nodiscard]] Real delta_phi(const FourVector& a, const FourVector& b);
/// With rapidity.
[[nodiscard]] Real delta_r_squared(const FourVector& a, const FourVector& b);

}  // namespace ampforge::kinematics
