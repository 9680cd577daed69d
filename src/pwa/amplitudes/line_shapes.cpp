#include "pwa/amplitudes/line_shapes.hpp"

namespace ampforge::pwa {
namespace {

constexpr double hbar_c = 0.1973;  // [GeV fm]

/// z^(l+1) |h_l(sqrt z)|^2 for the spherical Hankel function: a polynomial. Source: NIST DLMF 10.49.17-18.
Real hankel_polynomial(int l, const Real& z) {
  Real sum = 1;
  double coefficient = 1;
  for (int k = 1; k <= l; ++k) {
    coefficient *= (2.0 * k - 1) * (l + k) * (l - k + 1) / (2 * k);
    sum = sum * z + coefficient;
  }
  return sum;
}

Real reduced(const Real& momentum_squared) { return with_unit_scale(momentum_squared / (hbar_c * hbar_c)); }

}  // namespace

Real Decay::momentum_squared() const {
  // Kallen's function in a form that shares the daughters' part between the event's mass and a pole mass.
  return abs(square(parent - (first + second)) - 4 * (first * second)) * (0.25 / parent);
}

Real Decay::momentum_to(int power) const {
  return integer_power(momentum_squared(), power / 2) * (power % 2 == 0 ? 1 : momentum());
}

Real barrier_squared(int l, const Real& momentum_squared) {
  const Real z = reduced(momentum_squared);
  return hankel_polynomial(l, 1) * integer_power(z, l) / hankel_polynomial(l, z);
}

Complex propagator(const Real& pole_mass, const Real& width, int l, const Decay& decay) {
  Decay at_pole = decay;
  at_pole.parent = square(pole_mass);
  const Real pole_z = reduced(at_pole.momentum_squared());
  // q F_l(q)^2 / m, over its value at the pole, with one root and one division for each pole.
  const Real at_event = decay.momentum() * barrier_squared(l, decay.momentum_squared()) * (1 / decay.mass());
  const Real ratio = at_event * hankel_polynomial(l, pole_z) /
                     (hankel_polynomial(l, 1) * at_pole.momentum() * integer_power(pole_z, l));
  return inverse(Complex(at_pole.parent - decay.parent, -(at_pole.parent * width) * ratio));
}

}  // namespace ampforge::pwa
