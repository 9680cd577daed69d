#pragma once

#include "pme/kernels/host.hpp"

namespace ampforge::pme {

/// A value, and its derivative by the function's argument.
struct Sloped {
  double value = 0;
  double slope = 0;
};

/// A smooth function on [0, 1], as a sum of Chebyshev polynomials.
struct Series {
  static constexpr int capacity = 48;
  Array<double, capacity> terms{};
  int size = 0;
};

/// Clenshaw's recurrence and its derivative.
AMPFORGE_KERNEL Sloped evaluate(const Series& series, double x) {
  const double t = 4.0 * x - 2.0;
  Sloped last;
  Sloped before;
  for (int n = series.size - 1; n > 0; --n) {
    const Sloped next{t * last.value + (series.terms[n] - before.value),
                      t * last.slope + (4.0 * last.value - before.slope)};
    before = last;
    last = next;
  }
  return {0.5 * t * last.value - before.value + series.terms[0],
          0.5 * t * last.slope + 2.0 * last.value - before.slope};
}

}  // namespace ampforge::pme
