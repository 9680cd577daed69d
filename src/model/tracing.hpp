#pragma once

#include <array>
#include <span>

#include "graph/complex.hpp"
#include "model/model.hpp"

namespace ampforge::model {

/// What a formula does not read may be left out.
struct FormulaInputs {
  std::span<const graph::Complex> constants;  ///< EventFormula::constants, as literals or kernel parameters.
  /// (E, px, py, pz) [GeV] of each leg in the vertex's order, all incoming or all outgoing; or a
  /// propagator's.
  std::span<const std::array<graph::Real, 4>> momenta;
  graph::Real alpha_s;
  graph::Real scale;  ///< [GeV] The renormalisation scale, or 0 for the one at which the card is given.
  graph::Real width;  ///< [GeV] For a propagator: the particle's, or zero where widths are left out.
};

[[nodiscard]] graph::Complex trace(const EventFormula& formula, const FormulaInputs& inputs);

}  // namespace ampforge::model
