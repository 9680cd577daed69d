#pragma once

#include <array>
#include <span>
#include <vector>

#include "graph/table.hpp"

namespace ampforge::generator {

/// Coefficients of a polynomial, lowest power first.
using Cubic = std::array<double, 4>;

/// The cells between the knots of one variable, with LHAPDF's splines in its logarithm. A repeated knot
/// separates two splines.
class LogAxis {
 public:
  struct Cell {
    /// The spline in the cell is the sum of `weights[k]` times the value at `knots[k]`, k = 0 to 3. These are
    /// the knot before the cell, its two ends, and the knot after it.
    std::array<std::size_t, 4> knots{};
    std::array<Cubic, 4> weights{};  ///< Polynomials in `Place::distance`.
    bool alone = false;              ///< Its spline has no other cell.
  };

  struct Place {
    graph::Real cell;
    graph::Real distance;  ///< ln(value / the cell's lower end)
  };

  LogAxis() = default;
  /// Keeps the cells that values from `low` to `high` fall in, and appends what `locate` reads to `table`.
  LogAxis(std::span<const double> knots, double low, double high, std::vector<double>& table);

  [[nodiscard]] int size() const { return static_cast<int>(lower_knots_.size()); }
  [[nodiscard]] Cell cell(int index, bool cubic) const;

  /// A value beyond the cells that were kept, or NaN, counts as their nearest end.
  [[nodiscard]] Place locate(const graph::Table& table, const graph::Real& value) const;

 private:
  [[nodiscard]] int cell_of(double value) const;

  std::vector<double> knots_;
  std::vector<std::size_t> lower_knots_;  ///< By cell.
  double low_ = 0, high_ = 0;
  // Buckets of equal width in the logarithm. Each has its first cell, then the lower ends of the next ones.
  int buckets_ = 1, bucket_width_ = 1;
  double buckets_per_log_ = 0;
  double bucket_offset_ = 0, log_offset_ = 0;
};

/// An axis for plain numbers, where many functions share the knots and so the work of finding their weights.
class PlainAxis {
 public:
  /// The spline is the sum of the weights times the values at the knots.
  struct Stencil {
    std::array<std::size_t, 4> knots;
    std::array<double, 4> weights;
    bool alone;
  };

  explicit PlainAxis(std::span<const double> knots);

  [[nodiscard]] bool holds(double value) const { return value >= low_ && value <= high_; }
  /// A value beyond the knots counts as their nearest end.
  [[nodiscard]] Stencil stencil(double value, bool cubic) const;

 private:
  double low_, high_;
  std::vector<double> lower_logs_;                   ///< By cell.
  std::array<std::vector<LogAxis::Cell>, 2> cells_;  ///< Linear and cubic.
};

/// The polynomial whose `count` coefficients start at column `first`.
[[nodiscard]] graph::Real polynomial(const graph::Table::Row& row, int first, int count,
                                     const graph::Real& at);

}  // namespace ampforge::generator
