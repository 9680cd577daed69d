#pragma once

#include <span>
#include <vector>

#include "generator/pdf_axis.hpp"
#include "generator/pdf_edges.hpp"

namespace ampforge::generator {

/// A set packed into one array of doubles, and the traced code that evaluates it as LHAPDF does.
///
/// `table` below is `values()`: bound to a kernel, or `graph::Table(values())` with literal arguments.
/// Only the cells within reach are packed, and extrapolation is traced only where the reach leaves the grid.
class PdfTable {
 public:
  /// Throws InputError if the reach leaves the grid of a set that forbids extrapolation.
  PdfTable(const PdfSet& set, std::span<const int> pdgs, const PdfReach& reach = {});

  [[nodiscard]] std::span<const double> values() const { return values_; }

  /// x f(x, Q^2) of a proton for some of the constructor's `pdgs`; an exact zero for one that the set lacks.
  /// Each costs 16 gathers, or 4 if the reach has one scale. Repeated calls share all that they can.
  [[nodiscard]] std::vector<graph::Real> xfx(const graph::Table& table, const graph::Real& x,
                                             const graph::Real& q2, std::span<const int> pdgs) const;

  /// A flavour's place in the table, or -1 if it was not asked for or the set lacks it.
  [[nodiscard]] int slot_of(int pdg) const;
  /// By slot.
  [[nodiscard]] std::span<const int> flavours() const { return packed_; }
  /// The same as `xfx` for a flavour that differs between events.
  [[nodiscard]] graph::Real xfx_in_slot(const graph::Table& table, const graph::Real& x,
                                        const graph::Real& q2, const graph::Real& slot) const;

  /// A literal for a literal `q2`, which may lie outside the reach.
  [[nodiscard]] graph::Real alpha_s(const graph::Table& table, const graph::Real& q2) const;

 private:
  void pack_alpha_s(const AlphaSKnots& knots);
  void pack_densities(const PdfSet& set, std::span<const std::size_t> columns, double single_q2);
  [[nodiscard]] graph::Real interpolate(const graph::Table& table, const graph::Real& x,
                                        const graph::Real& q2, const graph::Real& slot) const;

  std::vector<double> values_;

  std::vector<int> packed_, absent_;  ///< PDG codes.
  LogAxis x_axis_, q2_axis_;
  double density_offset_ = 0;
  int q2_powers_ = 4;
  PdfEdges edges_;

  LogAxis alpha_s_axis_;
  double alpha_s_offset_ = 0;
  double alpha_s_first_q2_ = 0, alpha_s_exponent_ = 0;
  bool below_alpha_s_ = false;
};

}  // namespace ampforge::generator
