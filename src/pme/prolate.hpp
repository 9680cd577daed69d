#pragma once

#include <array>

namespace ampforge::pme {

/// The prolate spheroidal wave function of order 0 on [-1, 1], with integral 1. Of all functions on that
/// interval it has the least power above the frequency `bandwidth`, and below it is its own Fourier
/// transform. Source: Osipov, Rokhlin and Xiao, Prolate Spheroidal Wave Functions of Order Zero (2013).
class Prolate {
 public:
  static constexpr double min_bandwidth = 1;
  static constexpr double max_bandwidth = 40;

  explicit Prolate(double bandwidth);

  [[nodiscard]] double operator()(double x) const;
  /// The mean over [0, x].
  [[nodiscard]] double mean_up_to(double x) const;
  /// The integral of x^2 times the function over [-1, 1].
  [[nodiscard]] double second_moment() const;

 private:
  static constexpr int size = 40;
  std::array<double, size> terms_{};  ///< Of the Legendre polynomials P0, P2, P4 and so on.
};

}  // namespace ampforge::pme
