#include "kinematics/observables.hpp"

#include <bit>

namespace ampforge::kinematics {

FourVector summed(std::span<const FourVector> momenta, unsigned bits) {
  FourVector sum;
  for (; bits != 0; bits &= bits - 1) sum += momenta[std::countr_zero(bits)];
  return sum;
}

Real rapidity(const FourVector& p) { return 0.5 * log((p.e + p.z) / (p.e - p.z)); }

Real pseudorapidity(const FourVector& p) { return rapidity({sqrt(spatial_dot(p, p)), p.x, p.y, p.z}); }

Real delta_phi(const FourVector& a, const FourVector& b) {
  return abs(atan2(a.x * b.y - a.y * b.x, a.x * b.x + a.y * b.y));
}

Real delta_r_squared(const FourVector& a, const FourVector& b) {
  return square(rapidity(a) - rapidity(b)) + square(delta_phi(a, b));
}

}  // namespace ampforge::kinematics
