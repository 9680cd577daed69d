#pragma once

#include "graph/real.hpp"

namespace ampforge::kinematics {

using graph::Real;

/// Contravariant components [GeV]; the metric is (+, -, -, -).
struct FourVector {
  Real e, x, y, z;
};

inline FourVector operator+(const FourVector& a, const FourVector& b) {
  return {a.e + b.e, a.x + b.x, a.y + b.y, a.z + b.z};
}
inline FourVector operator-(const FourVector& a) { return {-a.e, -a.x, -a.y, -a.z}; }
inline FourVector operator-(const FourVector& a, const FourVector& b) { return a + -b; }
inline FourVector operator*(const Real& s, const FourVector& a) {
  return {s * a.e, s * a.x, s * a.y, s * a.z};
}
inline FourVector& operator+=(FourVector& a, const FourVector& b) { return a = a + b; }

inline Real spatial_dot(const FourVector& a, const FourVector& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
inline Real dot(const FourVector& a, const FourVector& b) { return a.e * b.e - spatial_dot(a, b); }
inline Real mass_squared(const FourVector& a) { return dot(a, a); }
inline Real pt_squared(const FourVector& a) { return a.x * a.x + a.y * a.y; }

inline FourVector select(const graph::Mask& condition, const FourVector& if_true,
                         const FourVector& if_false) {
  return {select(condition, if_true.e, if_false.e), select(condition, if_true.x, if_false.x),
          select(condition, if_true.y, if_false.y), select(condition, if_true.z, if_false.z)};
}

/// `p`, given in the rest frame of `frame` (whose mass is `mass`), in the frame where `frame` is given.
FourVector boost_from_rest(const FourVector& p, const FourVector& frame, const Real& mass);

/// Adds the rapidity log(`factor`) along z.
FourVector boost_along_z(const FourVector& p, const Real& factor);

/// Daughter momentum [GeV] in the parent's rest frame; zero below threshold.
/// Source: PDG review "Kinematics", two-body decays.
Real breakup_momentum(const Real& parent, const Real& first, const Real& second);

}  // namespace ampforge::kinematics
