#include "kinematics/four_vector.hpp"

namespace ampforge::kinematics {

FourVector boost_from_rest(const FourVector& p, const FourVector& frame, const Real& mass) {
  const Real energy = (frame.e * p.e + spatial_dot(frame, p)) / mass;
  const Real shift = (p.e + energy) / (frame.e + mass);
  return {energy, p.x + shift * frame.x, p.y + shift * frame.y, p.z + shift * frame.z};
}

FourVector boost_along_z(const FourVector& p, const Real& factor) {
  const Real plus = (p.e + p.z) * factor;
  const Real minus = (p.e - p.z) * (1 / factor);
  return {(plus + minus) / 2, p.x, p.y, (plus - minus) / 2};
}

Real breakup_momentum(const Real& parent, const Real& first, const Real& second) {
  const Real sum = first + second;
  const Real gap = first - second;
  // Factored, because the expanded polynomial cancels badly near threshold.
  const Real kallen = (parent - sum) * (parent + sum) * (parent - gap) * (parent + gap);
  return sqrt(select(parent > sum, kallen, 0)) / (2 * parent);
}

}  // namespace ampforge::kinematics
