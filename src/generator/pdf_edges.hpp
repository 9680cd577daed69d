#pragma once

#include <functional>
#include <limits>

#include "generator/pdf_set.hpp"
#include "graph/real.hpp"

namespace ampforge::generator {

/// Where the events of a run can lie. Beyond it, a PdfTable's results mean nothing.
struct PdfReach {
  double x_min = 0;
  double q_min = 0;  ///< Of the factorisation scales [GeV].
  double q_max = std::numeric_limits<double>::infinity();
  double mu_r_min =
      0;  ///< Of alpha_s [GeV]. Inside the set's table, it saves a logarithm and an exponential.
};

/// What a set does beyond its grid, and below zero.
class PdfEdges {
 public:
  /// Of x and Q^2. A point beyond the grid counts as the nearest in it.
  using Interpolation = std::function<graph::Real(const graph::Real&, const graph::Real&)>;

  /// It extrapolates only where the reach leaves the grid.
  PdfEdges(const PdfSet& set, const PdfReach& reach);

  [[nodiscard]] bool is_left_by(const PdfReach& reach) const;
  /// The range of Q^2 in which `density` interpolates.
  [[nodiscard]] std::pair<double, double> scales_needed(const PdfReach& reach) const;
  /// The least value of x f.
  [[nodiscard]] double least() const { return least_; }

  [[nodiscard]] graph::Real density(const graph::Real& x, const graph::Real& q2,
                                    const Interpolation& interpolate) const;

 private:
  [[nodiscard]] graph::Real continued(const graph::Real& x, const graph::Real& q2,
                                      const Interpolation& interpolate) const;

  double x_first_, x_second_, q2_first_, q2_before_last_, q2_last_;
  bool below_x_ = false, below_q2_ = false, above_q2_ = false;  ///< Where to extrapolate.
  double least_ = -std::numeric_limits<double>::infinity();
};

}  // namespace ampforge::generator
