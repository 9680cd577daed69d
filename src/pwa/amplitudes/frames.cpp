#include "pwa/amplitudes/frames.hpp"

namespace ampforge::pwa {
namespace {

/// Keeps a quotient finite, in single precision too, where its numerator vanishes with its denominator.
Real length_from_square(const Real& square) { return sqrt(max(square, 1e-36)); }

}  // namespace

Vector cross(const Vector& a, const Vector& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Vector unit(const Vector& a) {
  const Real factor = 1 / length_from_square(dot(a, a));
  return {a.x * factor, a.y * factor, a.z * factor};
}

Real mass(const FourVector& p) { return sqrt(abs(mass_squared(p))); }

FourVector boost_to(const FourVector& frame, const FourVector& p) {
  const Real energy = dot(frame, p) * (1 / mass(frame));
  const Real shift = (p.e + energy) * (1 / (frame.e + mass(frame)));
  return {energy, p.x - shift * frame.x, p.y - shift * frame.y, p.z - shift * frame.z};
}

Complex phase_of(const Complex& a) {
  const Complex scaled = a * (1 / length_from_square(norm(a)));
  return {select(equal(norm(a), 0), 1, scaled.re), scaled.im};
}

Real Angles::sine() const { return length_from_square(norm(transverse)); }

Angles angles(const Vector& v) {
  const Vector direction = unit(v);
  return {direction.z, {direction.x, direction.y}};
}

Angles angles(const Vector& v, const Vector& z, const Vector& y) {
  const Vector z_axis = unit(z);
  const Vector y_axis = unit(y);
  return angles({dot(v, cross(y_axis, z_axis)), dot(v, y_axis), dot(v, z_axis)});
}

FourVector to_helicity_frame(const FourVector& frame, const FourVector& p) {
  const Angles direction = angles(spatial(frame));
  const Complex turned = Complex(p.x, p.y) * conj(direction.azimuth());
  const Real along = direction.sine() * turned.re + direction.cosine * p.z;
  const Real momentum = length_from_square(spatial_dot(frame, frame));
  const Real inverse_mass = 1 / mass(frame);
  return {(frame.e * p.e - momentum * along) * inverse_mass,
          direction.cosine * turned.re - direction.sine() * p.z, turned.im,
          (frame.e * along - momentum * p.e) * inverse_mass};
}

}  // namespace ampforge::pwa
