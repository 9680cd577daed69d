#pragma once

#include "generator/channels.hpp"
#include "generator/cluster_history.hpp"
#include "graph/table.hpp"

namespace ampforge::generator {

/// The discrete side of clustering an event along a subprocess's diagrams, as tables that each event of a
/// vector walks through on its own.
///
/// A state is what is known after some merges: the clusters, and the diagrams that hold them all. Its row
/// tells which pairs may merge next, and the state that follows. The last state gives an outcome, the
/// `Reading` of that history. An event starts from its guide, a diagram that says what is on shell and
/// which power of g_s the diagrams must have. It is one of its channel's, or with `draws_by_square` any.
struct ClusterTable {
  /// Rows of equal length within `values`.
  struct Rows {
    double offset = 0;
    int count = 0, width = 0;

    /// A literal where all rows agree.
    [[nodiscard]] graph::Real at(const ClusterTable& owner, const graph::Table& table, const graph::Real& row,
                                 int column) const;
  };

  /// The states after some number of merges. A column is a pair of clusters, and holds 0 if they cannot
  /// merge, or else one plus the next state, negated if they make a resonance on shell.
  struct Level {
    Rows states;
    std::vector<std::pair<int, int>> pairs;  ///< Positions among the clusters, the lower first.
    bool has_resonances = false;
  };

  enum Guide : std::uint8_t {
    resonances,
    first_start,
    guide_topology,
    guide_variant,
    guide_jets,
    guide_fields
  };
  /// The first state for each pattern of a guide's resonances: along all diagrams, and along the guide alone.
  enum Start : std::uint8_t { free_start, guided_start, start_fields };
  /// The diagrams of one topology are its variants. An event takes its guide if that is one, else the
  /// default.
  enum Ending : std::uint8_t { topology, first_outcome, default_variant, ending_fields };
  /// Vertices are named by the legs that merge in them. Some fields are there for each side.
  enum Outcome : std::uint8_t {
    jets,
    strong_s_channel,
    first_vertex,
    ladder_end = first_vertex + 2,
    central_vertex = ladder_end + 2,
    outcome_fields = central_vertex + 2
  };
  /// A vertex of a ladder other than its first. `line` counts in `ladder_lines`, and leads into the vertex.
  enum Rung : std::uint8_t { rung_vertex, rung_side, rung_line, rung_fields };
  static constexpr double core_vertex = 0, no_vertex = -1;

  /// Clusters are listed in the order of their legs' `positions`, which decides between equal measures.
  /// Throws InputError if there are too many states.
  ClusterTable(const model::Model& model, const Settings& settings, const process::Recursion& recursion,
               const Channels& channels, std::span<const int> positions);

  /// The guide of each of `diagrams`, or -1. `recursion` is theirs, and may have other flavours.
  [[nodiscard]] std::vector<double> guides_of(const model::Model& model, const Channels& channels,
                                              const process::Recursion& recursion,
                                              std::span<const process::Diagram> diagrams) const;

  std::vector<double> values;
  /// By guide of a sampled channel, which come first: its channel plus the probability of that channel's
  /// earlier guides.
  Rows thresholds;
  Rows guides, starts, endings;
  std::vector<Level> levels;
  Rows outcomes, jet_births, emissions, rungs;  ///< All by outcome; the lists end in `no_vertex`.

  std::vector<int> order;      ///< The legs as they are listed at first.
  std::vector<double> masses;  ///< By leg [GeV].
  bool one_guide_each = true;
  /// Whether clustering freely can find another number of jets than the guide has.
  bool reclusters = false;
  /// Whether the guide moves the scales so much that it must be drawn as in MadEvent, by its own square.
  bool draws_by_square = false;
  std::vector<std::vector<Resonant>> resonance_lists;
  std::vector<process::Subset> ladder_lines;
  std::vector<std::vector<Line>> trees;  ///< The diagrams, with three lines at each vertex.
  std::vector<int> tree_of_guide, tree_of_outcome;

 private:
  ClusterTable() = default;
};

}  // namespace ampforge::generator
