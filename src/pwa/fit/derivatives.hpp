#pragma once

#include <vector>

namespace ampforge::pwa {

/// A function of the varying variables, and its derivatives by them.
struct Derivatives {
  double value = 0;
  std::vector<double> gradient;
  std::vector<double> hessian;  ///< By rows; empty unless it was asked for.
};

}  // namespace ampforge::pwa
