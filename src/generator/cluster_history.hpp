#pragma once

#include <array>

#include "generator/graphs.hpp"
#include "generator/settings.hpp"

namespace ampforge::generator {

/// Two clusters of legs become one. A beam's cluster is always the first.
struct Merge {
  process::Subset first = 0, second = 0;

  [[nodiscard]] process::Subset legs() const { return first | second; }
  [[nodiscard]] bool is_initial() const { return (first & 3U) != 0; }
  [[nodiscard]] int side() const { return (first & 1U) != 0 ? 0 : 1; }
};

/// The particle of a line that only splits a contact vertex in two.
constexpr int contact_line = -1;

/// What the vertices of a clustered collision stand for. Vertices are numbered as the merges are, and the
/// one that is left, where both beams meet the last cluster, comes last.
struct Reading {
  struct Side {
    int first = -1;    ///< The vertex next to the beam.
    int central = -1;  ///< Where its line stops being coloured; -1 for a colourless beam.
    /// The vertices up to the one where it stops being a parton that emits jets.
    std::vector<int> ladder;
  };
  std::array<Side, 2> sides;
  bool strong_s_channel = false;  ///< Both ladders end in one coloured line that splits, as in q q~ > t t~.

  process::Subset jets = 0;     ///< The legs that a shower could have made.
  std::vector<int> jet_births;  ///< The vertices that such a leg enters: `xqcut` acts on these.
  std::vector<int> emissions;   ///< The vertices whose alpha_s is taken at their own scale.
  /// By leg: the vertices at which it is resolved as a jet. Empty if it belongs to the hard process.
  std::vector<std::vector<int>> resolved_at;
};

/// Follows MadEvent's rules; docs/scales.md gives them. `graph` has only three-point vertices, and the
/// merges' clusters as its lines. Where a line splits, the daughter of greater `hardness` carries it on.
[[nodiscard]] Reading read_history(const model::Model& model, const Settings& settings,
                                   std::span<const process::Leg> legs, std::span<const Line> graph,
                                   std::span<const Merge> merges, std::span<const double> hardness);

}  // namespace ampforge::generator
