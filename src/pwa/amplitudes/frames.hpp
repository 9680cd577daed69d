#pragma once

#include "graph/complex.hpp"
#include "kinematics/four_vector.hpp"

// Frames and angles without trigonometry. Equal expressions share their nodes in the graph, so a frame that
// many waves ask for is computed once.
namespace ampforge::pwa {

using graph::Complex;
using graph::Mask;
using graph::Real;
using kinematics::FourVector;

struct Vector {
  Real x, y, z;
};

inline Vector spatial(const FourVector& p) { return {p.x, p.y, p.z}; }
inline Vector operator-(const Vector& a) { return {-a.x, -a.y, -a.z}; }
inline Real dot(const Vector& a, const Vector& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
Vector cross(const Vector& a, const Vector& b);
/// Zero for a zero vector.
Vector unit(const Vector& a);

/// [GeV]; of a space-like vector, the root of the modulus.
Real mass(const FourVector& p);

/// `p` after the pure boost to the rest frame of `frame`.
FourVector boost_to(const FourVector& frame, const FourVector& p);

/// `a` over its modulus; 1 for zero.
Complex phase_of(const Complex& a);
inline Complex phase(const Real& angle) { return {cos(angle), sin(angle)}; }

/// A direction with polar angle theta and azimuth phi.
struct Angles {
  Real cosine;         ///< cos(theta)
  Complex transverse;  ///< sin(theta) exp(i phi)

  [[nodiscard]] Real sine() const;
  [[nodiscard]] Complex azimuth() const { return phase_of(transverse); }  ///< exp(i phi)
};

Angles angles(const Vector& v);
/// The direction of `v` on the axes along `z`, `y` and y cross z. `y` is normal to `z`.
Angles angles(const Vector& v, const Vector& z, const Vector& y);

/// `p` rotated so that `frame` points along z (about z, then about y), and boosted to its rest frame.
FourVector to_helicity_frame(const FourVector& frame, const FourVector& p);

}  // namespace ampforge::pwa
