#pragma once

#include <functional>

#include "generator/beams.hpp"
#include "generator/clustering.hpp"
#include "generator/scales.hpp"

namespace ampforge::generator {

/// Whether a collision's scales, cuts or weights need its clustering.
[[nodiscard]] bool needs_clustering(const Settings& settings);

/// A clustered event has no weight if a factorisation scale that is not fixed lies below this [GeV].
constexpr double least_clustered_scale = 2;

/// The scales, cuts and MLM weights that follow from one event's clustering. Sides are those of the legs.
class ClusterScales {
 public:
  /// `unclustered` are the scales as the settings give them; those that are neither fixed nor chosen
  /// otherwise are replaced.
  ClusterScales(const Settings& settings, const Beams& beams, const ClusterTable& layout,
                const graph::Table& table, Clustered clustered, const Scales& unclustered);

  /// The central scales, which the event file gets.
  [[nodiscard]] const Scales& scales() const { return scales_; }
  /// Where the beams' densities are taken [GeV]: with MLM merging, at their first emission.
  [[nodiscard]] const std::array<graph::Real, 2>& density_scales() const { return density_scales_; }
  [[nodiscard]] const graph::Mask& passes() const { return passes_; }
  [[nodiscard]] const Clustered& clustered() const { return clustered_; }

  /// The squared scale of each emission's alpha_s; 0 for none.
  [[nodiscard]] std::vector<graph::Real> emission_scales() const;

  /// A step of a beam's density from one squared scale to a higher one.
  struct Rung {
    graph::Mask counts, second_beam;
    graph::Real line;  ///< Among ClusterTable::ladder_lines.
    graph::Real x, from, to;
  };
  [[nodiscard]] std::vector<Rung> rungs(std::array<graph::Real, 2> x) const;

  /// Moves each emission's alpha_s from the renormalisation scale to its own. `alpha_s` takes a squared
  /// scale.
  [[nodiscard]] graph::Real coupling_ratio(
      const std::function<graph::Real(const graph::Real&)>& alpha_s) const;

  /// x f(x, Q^2) of the flavour that one of ClusterTable::ladder_lines has.
  using Density =
      std::function<graph::Real(const graph::Real& line, const graph::Real& x, const graph::Real& q2)>;
  /// Evolves each beam's density from emission to emission, up to the central scale.
  [[nodiscard]] graph::Real density_ratio(std::array<graph::Real, 2> x, const Density& density) const;

 private:
  [[nodiscard]] graph::Real outcome(int field) const;
  [[nodiscard]] graph::Real scale_at(int field) const;
  [[nodiscard]] bool is_coloured(int side) const;
  void settle_vertices();
  void choose_scales();

  const Settings& settings_;
  const Beams& beams_;
  const ClusterTable& layout_;
  const graph::Table& table_;
  Clustered clustered_;
  Scales scales_;
  std::array<graph::Real, 2> density_scales_;
  graph::Mask passes_ = true;
};

}  // namespace ampforge::generator
