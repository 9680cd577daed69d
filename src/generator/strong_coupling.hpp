#pragma once

#include "generator/pdf_alpha_s.hpp"
#include "graph/real.hpp"

namespace ampforge::generator {

/// alpha_s at the scale `mu` [GeV] for runs without a PDF set: the exact two-loop solution from its value at
/// the Z mass, with 5, 4 and 3 flavours above 4.7 GeV, 1.42 GeV and below, as in MadGraph. It is frozen below
/// 1 GeV.
[[nodiscard]] graph::Real two_loop_alpha_s(double at_z_mass, const graph::Real& mu);

/// The same as a table, which is cheaper to evaluate.
[[nodiscard]] AlphaSKnots two_loop_knots(double at_z_mass);

}  // namespace ampforge::generator
