#pragma once

#include <vector>

#include "kinematics/four_vector.hpp"
#include "process/diagrams.hpp"

namespace ampforge::generator {

/// An internal line of a diagram.
struct Line {
  /// The legs on the side away from the last incoming one. So only a t-channel line holds a beam.
  process::Subset legs = 0;
  int particle = 0;  ///< Outgoing towards those legs.

  auto operator<=>(const Line&) const = default;
};

/// A diagram, as channels, clustering and event records see it.
struct Graph {
  Graph(const model::Model& model, const process::Recursion& recursion, const process::Diagram& diagram);

  std::vector<Line> lines;  ///< Sorted, so each comes after those that it holds.
  int strong_order = 0;     ///< The power of g_s, judged by the colours at each vertex.
};

[[nodiscard]] Line line_of(const model::Model& model, const process::Recursion& recursion,
                           const process::Propagator& propagator);

/// Whether a decay chain names this line.
[[nodiscard]] bool is_forced(const process::Recursion& recursion, const Line& line);

/// An s-channel line that counts as a particle where it is on shell.
struct Resonant {
  process::Subset legs = 0;
  double mass = 0, width = 0;  ///< [GeV]
  bool forced = false;
  int twin = -1;  ///< The same particle among its own daughters, as in t > t g.

  auto operator<=>(const Resonant&) const = default;
};

/// Those of a decay chain, and those narrower than a tenth of their mass. Daughters come first.
[[nodiscard]] std::vector<Resonant> resonant_lines(const model::Model& model,
                                                   const process::Recursion& recursion, const Graph& graph);

/// Which lie within `bwcutoff` widths of their mass. Of a line and its twin, only the nearer does.
[[nodiscard]] std::vector<graph::Mask> on_shell(std::span<const Resonant> lines,
                                                std::span<const kinematics::FourVector> momenta,
                                                double bwcutoff);

/// A guess at how much its couplings favour a diagram over one without strong vertices.
[[nodiscard]] inline double coupling_weight(const Graph& graph) { return std::pow(10, graph.strong_order); }

}  // namespace ampforge::generator
