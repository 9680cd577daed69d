#pragma once

#include "pme/layout.hpp"

namespace ampforge::pme {

/// The function with which a charge is put on the mesh. The optimal one is fitted to the split and the
/// spacing, and needs fewer points for the same error.
enum class WindowShape { b_spline, optimal };

/// The charge cloud that separates short from long range. The prolate one ends at the cutoff and needs fewer
/// points still, but the pair potential is then no longer erfc(beta r) / r.
enum class SplitShape { gaussian, prolate };

/// What decides the accuracy.
struct Parameters {
  /// [1/nm] The cloud falls as exp(-beta^2 r^2): everywhere if Gaussian, near its centre if prolate.
  double beta = 0;
  /// [nm] Of the real-space sum. The mesh needs it for the prolate split alone.
  double cutoff = 0;
  Index3 grid{};
  int order = 4;  ///< Mesh points per axis that an atom touches.
  WindowShape window = WindowShape::b_spline;
  SplitShape split = SplitShape::gaussian;
  /// [nm] The spacing that an optimal window is made for. It is fixed, so that the window does not change
  /// with the cell.
  double window_spacing = 0;
};

}  // namespace ampforge::pme
