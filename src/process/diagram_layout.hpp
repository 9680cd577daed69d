#pragma once

#include "process/diagrams.hpp"

namespace ampforge::process {

/// In the unit square: x runs with time, y downwards.
struct Spot {
  double x = 0;
  double y = 0;
};

struct DrawnLine {
  Spot from, to;
  int particle = 0;  ///< What moves from `from` to `to`.
  int leg = -1;      ///< Its index if it is external.
  bool decays = false;
  bool vetoed = false;
};

/// Places a diagram's lines so that none cross: the incoming legs at the left, the t-channels below each
/// other, and the final legs at the right.
[[nodiscard]] std::vector<DrawnLine> lay_out(const model::Model& model, const Recursion& recursion,
                                             const DiagramParts& diagram);

}  // namespace ampforge::process
