#pragma once

#include "pwa/amplitudes/frames.hpp"

namespace ampforge::pwa {

/// AmpTools' barrier factors end here.
constexpr int highest_amptools_barrier = 4;

/// The squared masses [GeV^2] of a parent and its two daughters.
struct Decay {
  Real parent, first, second;

  Decay(const FourVector& total, const FourVector& one, const FourVector& other)
      : parent(mass_squared(total)), first(mass_squared(one)), second(mass_squared(other)) {}

  [[nodiscard]] Real mass() const { return sqrt(abs(parent)); }
  /// The break-up momentum [GeV] and its square. As in AmpTools, they stay real below threshold.
  [[nodiscard]] Real momentum() const { return sqrt(momentum_squared()); }
  [[nodiscard]] Real momentum_squared() const;
  [[nodiscard]] Real momentum_to(int power) const;
};

/// The square of the Blatt-Weisskopf factor for a radius of 1 fm, which is 1 where q is 0.1973 GeV.
/// Source: F. von Hippel and C. Quigg, Phys. Rev. D 5 (1972) 624.
Real barrier_squared(int l, const Real& momentum_squared);

/// 1 / (m0^2 - m^2 - i m0 Gamma(m)), with the width of a decay in the wave `l` [GeV^-2].
Complex propagator(const Real& pole_mass, const Real& width, int l, const Decay& decay);

}  // namespace ampforge::pwa
