#pragma once

#include "model/parameter_points.hpp"

namespace ampforge::model {

/// Parameters c with dc / d ln mu = (g_s A + alpha_s B) c are, at one loop of alpha_s,
/// exp(16 pi^2 A x + 4 pi B y) c(Q), with x = (1 / g_s - 1 / g_s(Q)) / beta_0 and y = ln(g_s(Q) / g_s) /
/// beta_0. This is the power series of one of them.
struct RunningSeries {
  double scale = 0;                                                ///< Q [GeV].
  std::vector<std::vector<ParameterPoints::Values>> coefficients;  ///< By the power of x, then of y.
};

/// Throws InputError with the cause alone.
[[nodiscard]] RunningSeries running_series(const Ufo& ufo, const std::vector<Input>& inputs,
                                           const ParameterPoints& points, int parameter);

[[nodiscard]] constexpr double beta_zero(int flavours) { return 11 - 2.0 * flavours / 3; }

}  // namespace ampforge::model
