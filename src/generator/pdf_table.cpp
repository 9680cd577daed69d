// The interpolation is that of LHAPDF 6, arXiv:1412.7420.

#include "generator/pdf_table.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace ampforge::generator {
namespace {

using graph::Real;
using graph::Table;

int canonical(int pdg) { return pdg == 0 ? 21 : pdg; }

/// The spline through `value(knot)` in one cell.
template <class Value>
Cubic spline(const LogAxis::Cell& cell, const Value& value) {
  // Differences to the cell's lower end keep the rounding small.
  const double start = value(cell.knots[1]);
  Cubic result{start, 0, 0, 0};
  for (const std::size_t k : {0, 2, 3}) {
    const double difference = value(cell.knots[k]) - start;
    for (std::size_t power = 1; power < 4; ++power) result[power] += cell.weights[k][power] * difference;
  }
  return result;
}

}  // namespace

PdfTable::PdfTable(const PdfSet& set, std::span<const int> pdgs, const PdfReach& reach) : edges_(set, reach) {
  const auto [low, high] = edges_.scales_needed(reach);
  if (set.extrapolation == PdfSet::Extrapolation::error && edges_.is_left_by(reach)) {
    throw InputError(
        "the PDF set {} covers only x from {} and Q from {:g} to {:g} GeV; tighten the cuts or choose "
        "another set",
        set.name, set.x[0], set.q_min(), std::sqrt(set.q2.back()));
  }
  if (low == high && low >= set.q2[0] && high <= set.q2.back()) q2_powers_ = 1;

  std::vector<std::size_t> columns;
  for (const int pdg : pdgs) {
    const auto found = std::ranges::find(set.flavours, canonical(pdg));
    if (found == set.flavours.end()) {
      absent_.push_back(canonical(pdg));
    } else if (std::ranges::find(packed_, *found) == packed_.end()) {
      packed_.push_back(*found);
      columns.push_back(found - set.flavours.begin());
    }
  }
  pack_alpha_s(set.alpha_s);
  below_alpha_s_ = reach.mu_r_min * reach.mu_r_min < alpha_s_first_q2_;
  x_axis_ = LogAxis(set.x, reach.x_min, set.x.back(), values_);
  q2_axis_ = LogAxis(set.q2, low, high, values_);
  pack_densities(set, columns, low);
}

void PdfTable::pack_alpha_s(const AlphaSKnots& knots) {
  alpha_s_axis_ = LogAxis(knots.q2, knots.q2.front(), knots.q2.back(), values_);
  alpha_s_offset_ = static_cast<double>(values_.size());
  for (int i = 0; i < alpha_s_axis_.size(); ++i) {
    const Cubic cubic =
        spline(alpha_s_axis_.cell(i, true), [&](std::size_t knot) { return knots.values[knot]; });
    values_.insert(values_.end(), cubic.begin(), cubic.end());
  }
  alpha_s_first_q2_ = knots.q2[0];
  alpha_s_exponent_ = knots.exponent_below();
}

/// By cell of Q^2, cell of x, flavour, power of the distance in Q^2, and power of the distance in x.
void PdfTable::pack_densities(const PdfSet& set, std::span<const std::size_t> columns, double single_q2) {
  constexpr std::size_t cache_line = 8;
  values_.resize((values_.size() + cache_line - 1) / cache_line * cache_line);
  density_offset_ = static_cast<double>(values_.size());
  values_.reserve(values_.size() + columns.size() * q2_axis_.size() * x_axis_.size() * q2_powers_ * 4);
  const double single_distance = q2_axis_.locate(Table(values_), single_q2).distance.literal();
  for (int j = 0; j < q2_axis_.size(); ++j) {
    const LogAxis::Cell q2_cell = q2_axis_.cell(j, set.cubic);
    for (int i = 0; i < x_axis_.size(); ++i) {
      // In a subgrid with two scales, LHAPDF is linear in x too.
      const LogAxis::Cell x_cell = x_axis_.cell(i, set.cubic && !q2_cell.alone);
      for (const std::size_t column : columns) {
        std::array<Cubic, 4> by_x_power{};
        std::array<Cubic, 4> by_q2_knot{};
        for (std::size_t k = 0; k < 4; ++k) {
          const std::vector<double>& row = set.xf[q2_cell.knots[k]];
          by_q2_knot[k] =
              spline(x_cell, [&](std::size_t knot) { return row[knot * set.flavours.size() + column]; });
        }
        const LogAxis::Cell by_position{{0, 1, 2, 3}, q2_cell.weights};
        for (std::size_t power = 0; power < 4; ++power) {
          Cubic& c = by_x_power[power] =
              spline(by_position, [&](std::size_t k) { return by_q2_knot[k][power]; });
          if (q2_powers_ == 1)
            c[0] += single_distance * (c[1] + single_distance * (c[2] + single_distance * c[3]));
        }
        for (int q2_power = 0; q2_power < q2_powers_; ++q2_power) {
          for (const Cubic& in_q2 : by_x_power) values_.push_back(in_q2[q2_power]);
        }
      }
    }
  }
}

Real PdfTable::interpolate(const Table& table, const Real& x, const Real& q2, const Real& slot) const {
  const LogAxis::Place in_x = x_axis_.locate(table, x);
  const LogAxis::Place in_q2 = q2_powers_ == 1 ? LogAxis::Place{} : q2_axis_.locate(table, q2);
  // Fixed flavours share the address of their row.
  const int column = slot.is_literal() ? static_cast<int>(slot.literal()) * q2_powers_ * 4 : 0;
  const Real offset = slot.is_literal() ? density_offset_ : density_offset_ + slot * (q2_powers_ * 4);
  const Table::Row row = table.row(in_q2.cell * x_axis_.size() + in_x.cell, q2_axis_.size() * x_axis_.size(),
                                   static_cast<int>(packed_.size()) * q2_powers_ * 4, offset);
  Real sum = 0;
  for (int power = q2_powers_ - 1; power >= 0; --power) {
    sum = sum * in_q2.distance + polynomial(row, column + power * 4, 4, in_x.distance);
  }
  return sum;
}

std::vector<Real> PdfTable::xfx(const Table& table, const Real& x, const Real& q2,
                                std::span<const int> pdgs) const {
  std::vector<Real> densities;
  for (const int pdg : pdgs) {
    AMPFORGE_EXPECT(slot_of(pdg) >= 0 || std::ranges::find(absent_, canonical(pdg)) != absent_.end());
    densities.push_back(slot_of(pdg) < 0 ? 0 : xfx_in_slot(table, x, q2, slot_of(pdg)));
  }
  return densities;
}

int PdfTable::slot_of(int pdg) const {
  const auto found = std::ranges::find(packed_, canonical(pdg));
  return found == packed_.end() ? -1 : static_cast<int>(found - packed_.begin());
}

Real PdfTable::xfx_in_slot(const Table& table, const Real& x, const Real& q2, const Real& slot) const {
  const Real inside = clamp(slot, 0, static_cast<double>(packed_.size() - 1));
  return select(
      slot < 0, 0,
      edges_.density(
          x, q2,
          [&](const Real& at_x, const Real& at_q2) { return interpolate(table, at_x, at_q2, inside); }));
}

Real PdfTable::alpha_s(const Table& table, const Real& q2) const {
  const Table source = q2.is_literal() ? Table(values_) : table;
  const LogAxis::Place place = alpha_s_axis_.locate(source, q2);
  const Real inside =
      polynomial(source.row(place.cell, alpha_s_axis_.size(), 4, alpha_s_offset_), 0, 4, place.distance);
  if (!below_alpha_s_ && !q2.is_literal()) return inside;
  // Frozen above the knots, and a power law below them.
  return select(q2 < alpha_s_first_q2_, inside * pow(q2 / alpha_s_first_q2_, alpha_s_exponent_), inside);
}

}  // namespace ampforge::generator
