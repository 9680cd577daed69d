#include "generator/pdf_axis.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ampforge::generator {

using graph::Real;

LogAxis::LogAxis(std::span<const double> knots, double low, double high, std::vector<double>& table)
    : knots_(knots.begin(), knots.end()) {
  for (std::size_t i = 0; i + 1 < knots.size(); ++i) {
    if (knots[i] < knots[i + 1]) lower_knots_.push_back(i);
  }
  lower_knots_ = {lower_knots_.begin() + cell_of(low),
                  lower_knots_.begin() + cell_of(std::max(low, high)) + 1};
  low_ = knots[lower_knots_.front()];
  high_ = knots[lower_knots_.back() + 1];

  const double length = std::log(high_ / low_);
  double narrowest = length;
  log_offset_ = static_cast<double>(table.size());
  for (const std::size_t i : lower_knots_) {
    table.push_back(std::log(knots[i]));
    narrowest = std::min(narrowest, std::log(knots[i + 1] / knots[i]));
  }

  // Buckets narrower than every cell need one comparison. Their margin covers the rounding of any logarithm.
  constexpr double most_buckets = 8192;
  buckets_ = static_cast<int>(std::min(most_buckets, std::ceil(1.01 * length / narrowest)));
  buckets_per_log_ = buckets_ / length;
  const auto cell_at = [&](double bucket) { return cell_of(low_ * std::exp(bucket / buckets_per_log_)); };
  std::vector<int> first_cells;
  for (int bucket = 0; bucket < buckets_; ++bucket) {
    first_cells.push_back(cell_at(bucket - 1e-3));
    bucket_width_ = std::max(bucket_width_, 1 + cell_at(bucket + 1 + 1e-3) - first_cells.back());
  }
  bucket_offset_ = static_cast<double>(table.size());
  for (const int first : first_cells) {
    table.push_back(first);
    for (int next = first + 1; next < first + bucket_width_; ++next) {
      table.push_back(next < size() ? knots[lower_knots_[next]] : std::numeric_limits<double>::max());
    }
  }
}

int LogAxis::cell_of(double value) const {
  const auto above =
      std::ranges::upper_bound(lower_knots_, value, {}, [&](std::size_t i) { return knots_[i]; });
  return std::max(0, static_cast<int>(above - lower_knots_.begin()) - 1);
}

LogAxis::Cell LogAxis::cell(int index, bool cubic) const {
  const std::size_t i = lower_knots_[index];
  const bool has_before = i > 0 && knots_[i - 1] < knots_[i];
  const bool has_after = i + 2 < knots_.size() && knots_[i + 1] < knots_[i + 2];
  Cell cell{{has_before ? i - 1 : i, i, i + 1, has_after ? i + 2 : i + 1}, {}, !has_before && !has_after};
  const auto width = [&](std::size_t from) { return std::log(knots_[from + 1] / knots_[from]); };
  const double h = width(i);
  for (std::size_t k = 0; k < 4; ++k) {
    std::array<double, 4> value{};
    value.at(k) = 1;
    // The slope at a knot is the mean of the chords on either side, or the one chord at the end of a spline.
    const double chord = (value[2] - value[1]) / h;
    const double start = cubic && has_before ? (chord + (value[1] - value[0]) / width(i - 1)) / 2 : chord;
    const double end = cubic && has_after ? (chord + (value[3] - value[2]) / width(i + 1)) / 2 : chord;
    cell.weights.at(k) = {value[1], start, (3 * chord - 2 * start - end) / h,
                          (start + end - 2 * chord) / (h * h)};
  }
  return cell;
}

LogAxis::Place LogAxis::locate(const graph::Table& table, const Real& value) const {
  const Real inside = clamp(value, low_, high_);
  const Real logarithm = log(inside);
  if (inside.is_literal()) {
    const int index = cell_of(inside.literal());
    return {index, logarithm - std::log(knots_[lower_knots_[index]])};
  }
  const graph::Table::Row bucket = table.row(floor((logarithm - std::log(low_)) * buckets_per_log_), buckets_,
                                             bucket_width_, bucket_offset_);
  Real index = bucket[0];
  for (int next = 1; next < bucket_width_; ++next) index += select(bucket[next] <= inside, 1, 0);
  return {index, logarithm - table.row(index, size(), 1, log_offset_)[0]};
}

PlainAxis::PlainAxis(std::span<const double> knots) : low_(knots.front()), high_(knots.back()) {
  std::vector<double> unused;
  const LogAxis axis(knots, low_, high_, unused);
  for (int index = 0; index < axis.size(); ++index) {
    cells_[0].push_back(axis.cell(index, false));
    lower_logs_.push_back(std::log(knots[cells_[1].emplace_back(axis.cell(index, true)).knots[1]]));
  }
}

PlainAxis::Stencil PlainAxis::stencil(double value, bool cubic) const {
  const double logarithm = std::log(std::clamp(value, low_, high_));
  // Bisection without branches, which random values would mispredict.
  std::size_t index = 0;
  for (std::size_t count = lower_logs_.size(); count > 1; count -= count / 2)
    index += lower_logs_[index + count / 2] <= logarithm ? count / 2 : 0;
  const LogAxis::Cell& cell = cells_[cubic ? 1 : 0][index];
  const double distance = logarithm - lower_logs_[index];
  Stencil result{cell.knots, {}, cell.alone};
  for (std::size_t k = 0; k < 4; ++k) {
    const Cubic& c = cell.weights[k];
    result.weights[k] = c[0] + distance * (c[1] + distance * (c[2] + distance * c[3]));
  }
  return result;
}

Real polynomial(const graph::Table::Row& row, int first, int count, const Real& at) {
  Real sum = 0;
  for (int power = count - 1; power >= 0; --power) sum = sum * at + row[first + power];
  return sum;
}

}  // namespace ampforge::generator
