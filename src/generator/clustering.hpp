#pragma once

#include "generator/cluster_table.hpp"

namespace ampforge::generator {

/// An event clustered down to its core.
struct Clustered {
  struct Vertex {
    graph::Real name;        ///< As in ClusterTable.
    graph::Real scale;       ///< The measure that merged it [GeV^2].
    graph::Real emitted_mt;  ///< Squared, of what a beam absorbs here; otherwise 0 [GeV^2].
    graph::Real fraction;    ///< Of shat that is left after it.
  };

  std::vector<Vertex> vertices;  ///< In the order of the merges, and then the core.
  graph::Real last_pair_mt;      ///< The product of the transverse masses in the last merge [GeV^2].
  graph::Real guide, outcome;    ///< Rows of the table.

  /// Zero for `no_vertex`.
  [[nodiscard]] graph::Real at(const graph::Real& name, graph::Real Vertex::*field) const;
  void set_scale(const graph::Real& name, const graph::Real& scale);
};

/// One of the diagrams of a sampled channel, by their couplings.
[[nodiscard]] graph::Real guide_in_channel(const ClusterTable& layout, const graph::Table& table,
                                           const graph::Real& channel, const graph::Real& uniform);

/// Merges the nearest pair that some diagram allows, until two beams and one cluster are left. `momenta` are
/// those of all legs in their rest frame.
[[nodiscard]] Clustered cluster(const Settings& settings, const ClusterTable& layout,
                                const graph::Table& table, std::span<const kinematics::FourVector> momenta,
                                const graph::Real& guide);

}  // namespace ampforge::generator
