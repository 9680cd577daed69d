#pragma once

#include <span>
#include <vector>

#include "generator/pdf_axis.hpp"
#include "generator/pdf_edges.hpp"

namespace ampforge::generator {

/// Members of one set, evaluated together on the host. A PdfTable for each would take 30 times the memory;
/// here the members share the search for a point's cell, and their values at a knot are neighbours.
class PdfMembers {
 public:
  /// `first` is the first of `members`. The others are read on all threads. Throws InputError.
  PdfMembers(const PdfSet& first, std::span<const int> members, std::span<const int> pdgs);

  [[nodiscard]] std::size_t size() const { return alpha_s_.size(); }
  [[nodiscard]] const AlphaSKnots& alpha_s(std::size_t member) const { return alpha_s_[member]; }

  /// x f(x, Q^2) of each member, for one of the constructor's `pdgs`.
  void xfx(int pdg, double x, double q2, std::span<double> values) const;

 private:
  void store(const PdfSet& set, std::size_t member);
  /// For as many members from `first` as `values` has room for.
  void interpolate(std::size_t flavour, double x, double q2, std::size_t first,
                   std::span<double> values) const;

  std::vector<int> pdgs_;
  PdfEdges edges_;
  PlainAxis x_axis_, q2_axis_;
  std::size_t x_knots_, q2_knots_;
  bool cubic_;
  std::vector<AlphaSKnots> alpha_s_;
  std::vector<float> values_;  ///< By flavour, Q^2, x and member. The grids' files have 7 to 9 digits.
};

/// alpha_s for plain numbers.
class PlainAlphaS {
 public:
  explicit PlainAlphaS(const AlphaSKnots& knots) : knots_(knots), axis_(knots.q2) {}

  [[nodiscard]] const AlphaSKnots& knots() const { return knots_; }
  /// `scale` is in GeV.
  [[nodiscard]] double operator()(double scale) const;

 private:
  AlphaSKnots knots_;
  PlainAxis axis_;
};

}  // namespace ampforge::generator
