// The "continuation" extrapolation is that of LHAPDF 6, arXiv:1412.7420.

#include "generator/pdf_edges.hpp"

#include <algorithm>
#include <cmath>

namespace ampforge::generator {
namespace {

using graph::Real;

constexpr double probe_above_q2_min = 1.01;

/// The line in ln(at) through two points: of ln f where both values are well above zero, otherwise of f.
Real extrapolated(const Real& at, double edge, double inner, const Real& at_edge, const Real& at_inner) {
  const Real share = (log(at) - std::log(edge)) / std::log(inner / edge);
  return select((at_edge > 1e-3) & (at_inner > 1e-3), at_edge * exp(share * log(at_inner / at_edge)),
                at_edge + share * (at_inner - at_edge));
}

}  // namespace

PdfEdges::PdfEdges(const PdfSet& set, const PdfReach& reach)
    : x_first_(set.x[0]),
      x_second_(set.x[1]),
      q2_first_(set.q2[0]),
      q2_before_last_(set.q2[set.q2.size() - 2]),
      q2_last_(set.q2.back()) {
  if (set.force_positive != 0) least_ = set.force_positive == 1 ? 0 : 1e-10;
  if (set.extrapolation != PdfSet::Extrapolation::continuation) return;
  below_x_ = reach.x_min < x_first_;
  below_q2_ = reach.q_min * reach.q_min < q2_first_;
  above_q2_ = reach.q_max * reach.q_max > q2_last_;
}

bool PdfEdges::is_left_by(const PdfReach& reach) const {
  return reach.x_min < x_first_ || reach.q_min * reach.q_min < q2_first_ ||
         reach.q_max * reach.q_max > q2_last_;
}

std::pair<double, double> PdfEdges::scales_needed(const PdfReach& reach) const {
  const double low = reach.q_min * reach.q_min;
  const double high = reach.q_max * reach.q_max;
  return {above_q2_ ? std::min(low, q2_before_last_) : low,
          below_q2_ ? std::max(high, probe_above_q2_min * q2_first_) : high};
}

Real PdfEdges::density(const Real& x, const Real& q2, const Interpolation& interpolate) const {
  const Real value = continued(x, q2, interpolate);
  return std::isfinite(least_) ? max(least_, value) : value;
}

Real PdfEdges::continued(const Real& x, const Real& q2, const Interpolation& interpolate) const {
  const graph::Mask too_high = above_q2_ ? q2 > q2_last_ : false;
  // Either extrapolation in Q^2 needs one more point inside the grid.
  const Real probe = select(below_q2_ ? too_high : true, q2_before_last_, probe_above_q2_min * q2_first_);
  const auto at_probe = [&](const Real& at_x) { return interpolate(at_x, probe); };
  const auto at_q2 = [&](const Real& at_x) {
    const Real inside = interpolate(at_x, q2);
    if (!above_q2_) return inside;
    return select(too_high, extrapolated(q2, q2_last_, q2_before_last_, inside, at_probe(at_x)), inside);
  };
  const auto at_any_x = [&](const auto& on_grid) {
    const Real inside = on_grid(x);
    if (!below_x_) return inside;
    return select(x < x_first_, extrapolated(x, x_first_, x_second_, inside, on_grid(x_second_)), inside);
  };
  const Real value = at_any_x(at_q2);
  if (!below_q2_) return value;
  // The power of Q^2 goes from the anomalous dimension at the grid's edge to 1 at zero.
  const Real slope = (at_any_x(at_probe) - value) / value / (probe_above_q2_min - 1);
  const Real dimension = select(abs(value) >= 1e-5, max(slope, -2.5), 1);
  const Real ratio = q2 / q2_first_;
  return select(q2 < q2_first_, value * pow(ratio, dimension * ratio + 1 - ratio), value);
}

}  // namespace ampforge::generator
