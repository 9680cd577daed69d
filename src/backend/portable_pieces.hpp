#pragma once

#include <vector>

#include "graph/kernel.hpp"

namespace ampforge::backend::portable {

/// A routine cut into short ones that run in turn, since a compiler's time grows with the square of a
/// function's length. Their rows have one more word: the address of scratch memory for the values they pass
/// on.
struct Pieces {
  explicit Pieces(const graph::Routine& whole);

  std::vector<graph::Routine> routines;
  std::uint32_t passed_units = 0;
};

}  // namespace ampforge::backend::portable
