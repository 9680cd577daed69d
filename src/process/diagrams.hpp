#pragma once

#include "process/recursion.hpp"

namespace ampforge::process {

/// An internal line: the legs on one of its sides, and the outgoing particle that they come from.
struct Propagator {
  Subset subset = 0;
  int particle = 0;
};

using Diagram = std::vector<Propagator>;

/// A four-gluon vertex counts once, not once for each colour structure.
[[nodiscard]] double count_diagrams(const Recursion& recursion);

[[nodiscard]] std::vector<Diagram> list_diagrams(const Recursion& recursion);

/// The parts of a diagram, as indices into Recursion::currents and as Join::vertex.
struct DiagramParts {
  std::vector<int> propagators;
  std::vector<int> vertices;
};

/// The first `most` diagrams, in the order of `list_diagrams`.
[[nodiscard]] std::vector<DiagramParts> list_diagram_parts(const Recursion& recursion,
                                                           std::size_t most = SIZE_MAX);

}  // namespace ampforge::process
