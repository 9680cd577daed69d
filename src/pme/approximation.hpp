#pragma once

#include <functional>
#include <vector>

#include "pme/kernels/series.hpp"

namespace ampforge::pme {

/// The extrema of a Chebyshev polynomial, from 1/2 at index 0 to -1/2 at index `degree`.
[[nodiscard]] double polynomial_node(int index, int degree);

/// The polynomial that agrees with `function` at those nodes, highest power first. They include both ends, so
/// neighbouring pieces join.
[[nodiscard]] std::vector<double> fit_polynomial(const std::function<double(double)>& function, int degree);

[[nodiscard]] inline Sloped evaluate_polynomial(const double* coefficients, int degree, double x) {
  Sloped result{coefficients[0], 0};
  for (int term = 1; term <= degree; ++term) {
    result = {result.value * x + coefficients[term], result.slope * x + result.value};
  }
  return result;
}

/// For a function on [0, 1] whose values reach about 1.
[[nodiscard]] Series fit_series(const std::function<double(double)>& function);

}  // namespace ampforge::pme
