#include "generator/cluster_scales.hpp"

namespace ampforge::generator {

using graph::Mask;
using graph::Real;

bool needs_clustering(const Settings& settings) {
  const bool all_fixed = settings.fixed_ren_scale && (settings.lpp1 == 0 || settings.fixed_fac_scale1) &&
                         (settings.lpp2 == 0 || settings.fixed_fac_scale2);
  return settings.ickkw > 0 || settings.xqcut > 0 || settings.xmtcentral > 0 ||
         (settings.clusters_scale() && !all_fixed);
}

ClusterScales::ClusterScales(const Settings& settings, const Beams& beams, const ClusterTable& layout,
                             const graph::Table& table, Clustered clustered, const Scales& unclustered)
    : settings_(settings),
      beams_(beams),
      layout_(layout),
      table_(table),
      clustered_(std::move(clustered)),
      scales_(unclustered) {
  settle_vertices();
  if (settings.clusters_scale()) choose_scales();
  // Scales that do not come from the clustering take the place of its central ones.
  const bool preset =
      !settings.clusters_scale() || (beams.sides[0].fixed_scale && beams.sides[1].fixed_scale);
  for (int side = 1; preset && side >= 0; --side) {
    if (is_coloured(side))
      clustered_.set_scale(outcome(ClusterTable::central_vertex + side), square(scales_.mu_f.at(side)));
  }
  density_scales_ = scales_.mu_f;
  const bool evolves =
      settings.ickkw > 0 && settings.pdfwgt && is_coloured(0) && is_coloured(1) && !layout.levels.empty();
  for (int side = 0; side < 2; ++side) {
    if (!beams.sides.at(side).hadron || beams.sides.at(side).fixed_scale) continue;
    Real& scale = density_scales_.at(side);
    // MadEvent applies scalefact once more here.
    if (evolves) scale = settings.scalefact * min(sqrt(scale_at(ClusterTable::first_vertex + side)), scale);
    if (settings.ickkw > 0 || settings.clusters_scale()) passes_ &= scale >= least_clustered_scale;
  }
}

Real ClusterScales::outcome(int field) const {
  return layout_.outcomes.at(layout_, table_, clustered_.outcome, field);
}

Real ClusterScales::scale_at(int field) const {
  return clustered_.at(outcome(field), &Clustered::Vertex::scale);
}

bool ClusterScales::is_coloured(int side) const {
  const Real central = outcome(ClusterTable::central_vertex + side);
  return !central.is_literal() || central.literal() != ClusterTable::no_vertex;
}

void ClusterScales::settle_vertices() {
  constexpr double least_pair_mt = 4;  // [GeV^2]
  clustered_.vertices.back().emitted_mt =
      select((outcome(ClusterTable::strong_s_channel) > 0) & (clustered_.last_pair_mt > least_pair_mt),
             clustered_.last_pair_mt, 0);
  for (int side = 0; side < 2; ++side) {
    if (!is_coloured(side)) continue;
    const Real central = outcome(ClusterTable::central_vertex + side);
    const Real mt = clustered_.at(central, &Clustered::Vertex::emitted_mt);
    const Real scale = select(mt > 0, mt, scale_at(ClusterTable::central_vertex + side));
    clustered_.set_scale(central, scale);
    if (settings_.xmtcentral > 0) passes_ &= scale >= settings_.xmtcentral * settings_.xmtcentral;
  }
  for (int i = 0; settings_.xqcut > 0 && i < layout_.jet_births.width; ++i) {
    const Real vertex = layout_.jet_births.at(layout_, table_, clustered_.outcome, i);
    passes_ &= (vertex < 0) |
               (clustered_.at(vertex, &Clustered::Vertex::scale) >= settings_.xqcut * settings_.xqcut);
  }
  // A ladder ends no softer than it starts.
  for (int side = 0; side < 2; ++side) {
    if (!is_coloured(side)) continue;
    clustered_.set_scale(
        outcome(ClusterTable::ladder_end + side),
        max(scale_at(ClusterTable::ladder_end + side), scale_at(ClusterTable::first_vertex + side)));
  }
}

void ClusterScales::choose_scales() {
  const Real core = sqrt(clustered_.vertices.back().scale);
  std::array<Real, 2> own;
  for (int side = 0; side < 2; ++side) {
    own.at(side) = is_coloured(side)       ? sqrt(sqrt(scale_at(ClusterTable::ladder_end + side) *
                                                       scale_at(ClusterTable::central_vertex + side)))
                   : is_coloured(1 - side) ? sqrt(scale_at(ClusterTable::first_vertex + side))
                                           : core;
  }
  const bool both = is_coloured(0) && is_coloured(1);
  if (!settings_.fixed_ren_scale)
    scales_.mu_r = settings_.scalefact * (both ? sqrt(own[0] * own[1]) : own.at(is_coloured(0) ? 0 : 1));
  // A coloured line through the whole event has one scale.
  const Mask shared =
      both && !beams_.sides[0].fixed_scale && !beams_.sides[1].fixed_scale
          ? equal(outcome(ClusterTable::central_vertex), outcome(ClusterTable::central_vertex + 1))
          : false;
  for (int side = 0; side < 2; ++side) {
    if (!beams_.sides.at(side).fixed_scale)
      scales_.mu_f.at(side) = settings_.scalefact * select(shared, max(own[0], own[1]), own.at(side));
  }
}

std::vector<Real> ClusterScales::emission_scales() const {
  std::vector<Real> scales;
  for (int i = 0; i < layout_.emissions.width; ++i) {
    const Real vertex = layout_.emissions.at(layout_, table_, clustered_.outcome, i);
    scales.push_back(
        select(vertex < 0, 0,
               settings_.alpsfact * settings_.alpsfact * clustered_.at(vertex, &Clustered::Vertex::scale)));
  }
  return scales;
}

Real ClusterScales::coupling_ratio(const std::function<Real(const Real&)>& alpha_s) const {
  Real ratio = 1;
  for (const Real& q2 : emission_scales())
    ratio *= select(equal(q2, 0), 1, alpha_s(q2) * (1 / alpha_s(square(scales_.mu_r))));
  return ratio;
}

Real ClusterScales::density_ratio(std::array<Real, 2> x, const Density& density) const {
  Real ratio = 1;
  for (const Rung& rung : rungs(x)) {
    const Real before = density(rung.line, rung.x, rung.from);
    // A heavy quark below its threshold has no density to evolve from.
    ratio *= select(rung.counts,
                    select(before > 1e-10 * rung.x, density(rung.line, rung.x, rung.to) / before, 0), 1);
  }
  return ratio;
}

std::vector<ClusterScales::Rung> ClusterScales::rungs(std::array<Real, 2> x) const {
  const auto scale_of = [&](const Real& vertex, const Mask& second) {
    const Real central = square(select(second, scales_.mu_f[1], scales_.mu_f[0]));
    const Real end = select(second, outcome(ClusterTable::ladder_end + 1), outcome(ClusterTable::ladder_end));
    return select(equal(vertex, end), central,
                  min(clustered_.at(vertex, &Clustered::Vertex::scale), central));
  };
  const auto fraction_of = [&](const Real& vertex) {
    const Real z = clustered_.at(vertex, &Clustered::Vertex::fraction);
    return select((z > 0) & (z < 1), z, 1);
  };
  std::array<Real, 2> reached;
  for (int side = 0; side < 2; ++side) {
    reached.at(side) = scale_of(outcome(ClusterTable::first_vertex + side), side == 1);
    x.at(side) *= fraction_of(outcome(ClusterTable::first_vertex + side));
  }
  std::vector<Rung> steps;
  for (int first = 0; first < layout_.rungs.width; first += ClusterTable::rung_fields) {
    const auto rung = [&](int field) {
      return layout_.rungs.at(layout_, table_, clustered_.outcome, first + field);
    };
    const Real vertex = rung(ClusterTable::rung_vertex);
    const std::array on_side{equal(rung(ClusterTable::rung_side), 0),
                             equal(rung(ClusterTable::rung_side), 1)};
    const Real from = select(on_side[1], reached[1], reached[0]);
    const Real to = max(scale_of(vertex, on_side[1]), from);
    const Real own_x = select(on_side[1], x[1], x[0]) * fraction_of(vertex);
    const Mask counts = (on_side[0] & beams_.sides[0].hadron) | (on_side[1] & beams_.sides[1].hadron);
    steps.push_back({counts & (from < to), on_side[1], rung(ClusterTable::rung_line), own_x, from, to});
    for (int side = 0; side < 2; ++side) {
      reached.at(side) = select(on_side.at(side), to, reached.at(side));
      x.at(side) = select(on_side.at(side), own_x, x.at(side));
    }
  }
  return steps;
}

}  // namespace ampforge::generator
