#pragma once

#include <functional>
#include <span>
#include <vector>

#include "pwa/fit/derivatives.hpp"

namespace ampforge::pwa {

/// A -2 ln L to minimise. A variable whose bounds are equal is held.
struct Problem {
  std::function<Derivatives(std::span<const double>, bool with_hessian)> function;
  std::vector<double> start, low, high;
  std::vector<double> scales;  ///< Roughly each variable's error.
  int most_calls = 10'000;
};

struct Minimum {
  std::vector<double> values;
  double value = 0;
  /// By rows, for a rise of 1. Zero for variables that are held or end at a bound, and along flat directions.
  std::vector<double> covariance;
  double distance = 0;  ///< The estimate of how far `value` lies above the true minimum.
  bool has_converged = false;
  std::vector<std::size_t> undetermined;  ///< The variables that a flat direction moves most.
  std::vector<std::size_t> at_bounds;
  int calls = 0;

  /// As MINUIT: 3 for a positive Hessian at a minimum, 2 for a singular one, 0 for none.
  [[nodiscard]] int matrix_status() const {
    return has_converged ? 3 - static_cast<int>(!undetermined.empty()) : 0;
  }
};

/// NLopt's L-BFGS finds the minimum; Newton steps with the exact Hessian then confirm it, or leave a saddle
/// point.
[[nodiscard]] Minimum minimise(const Problem& problem);

/// How far, on the side of `sign`, a variable can move before the minimum over the others has risen by 1, as
/// in MINOS. NaN if that cannot be found within its bounds.
[[nodiscard]] double profile_error(Problem problem, const Minimum& minimum, std::size_t variable, int sign);

}  // namespace ampforge::pwa
