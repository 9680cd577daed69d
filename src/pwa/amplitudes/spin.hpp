#pragma once

#include "pwa/amplitudes/frames.hpp"

namespace ampforge::pwa {

/// Far above what is measured, and below where the sum in `clebsch_gordan` loses its digits.
constexpr int highest_spin = 40;

inline int minus_one_to(int power) { return power % 2 == 0 ? 1 : -1; }

/// <j1 m1 j2 m2 | j m> with the Condon-Shortley phases; 0 where it is forbidden.
double clebsch_gordan(int j1, int m1, int j2, int m2, int j, int m);

/// sqrt((2 l + 1) / (4 pi))
double spin_norm(int l);

/// The conjugate of D^j_mn(phi, theta, 0), that is exp(i m phi) d^j_mn(theta); 0 if m or n exceeds j.
Complex conjugate_wigner(int j, int m, int n, const Angles& direction);

inline Complex spherical_harmonic(int l, int m, const Angles& direction) {
  return spin_norm(l) * conjugate_wigner(l, m, 0, direction);
}

}  // namespace ampforge::pwa
