#pragma once

#include "process/recursion.hpp"

namespace ampforge::process {

/// An internal line: the legs on one of its sides, and the outgoing particle that they come from.
struct Propagator {
  Subset subset = 0;
  int particle = 0;
  int current = 0;  ///< Index into Recursion::currents.
};

using Diagram = std::vector<Propagator>;

/// A four-gluon vertex counts once, not once for each colour structure.
[[nodiscard]] double count_diagrams(const Recursion& recursion);

[[nodiscard]] std::vector<Diagram> list_diagrams(const Recursion& recursion);

}  // namespace ampforge::process
