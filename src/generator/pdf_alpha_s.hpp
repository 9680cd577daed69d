#pragma once

#include <vector>

#include "generator/pdf_info.hpp"

namespace ampforge::generator {

/// The strong coupling at rising scales. A knot stands twice at a flavour threshold.
struct AlphaSKnots {
  std::vector<double> q2;  ///< [GeV^2]
  std::vector<double> values;

  /// Below the knots, it goes as this power of Q^2.
  [[nodiscard]] double exponent_below() const;

  bool operator==(const AlphaSKnots&) const = default;
};

/// The set's own table (`AlphaS_Type` ipol), or a fine one of its formula (analytic) or its evolution (ode).
[[nodiscard]] AlphaSKnots alpha_s_knots(const PdfInfo& info);

}  // namespace ampforge::generator
