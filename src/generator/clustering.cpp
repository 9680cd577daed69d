#include "generator/clustering.hpp"

#include <algorithm>
#include <cmath>

namespace ampforge::generator {
namespace {

using graph::Mask;
using graph::Real;
using kinematics::FourVector;

struct Cluster {
  FourVector p;
  Real mass;  ///< Squared: that of the heaviest leg or resonance in it [GeV^2].
  Real legs;
};

Cluster select(const Mask& condition, const Cluster& a, const Cluster& b) {
  return {select(condition, a.p, b.p), select(condition, a.mass, b.mass), select(condition, a.legs, b.legs)};
}

/// Squared distances [GeV^2].
class Measures {
 public:
  explicit Measures(const Settings& settings) : settings_(settings) {}

  /// The transverse mass, or without hadron beams the energy.
  [[nodiscard]] Real hardness(const FourVector& p) const {
    return settings_.has_hadron_beam() ? (p.e - p.z) * (p.e + p.z) : square(max(p.e, 0));
  }

  [[nodiscard]] static Real fraction(const FourVector& total, const FourVector& emitted) {
    const Real left = mass_squared(total - emitted);
    return select(left < 1, 0, left / mass_squared(total));
  }

  [[nodiscard]] Real to_beam(const Cluster& beam, const Cluster& other_beam, const Cluster& emitted) const {
    Real distance = hardness(emitted.p);
    if (settings_.ktscheme == 2) {
      const Real virtuality = max(beam.mass, emitted.mass) - mass_squared(beam.p - emitted.p);
      const Real z = fraction(beam.p + other_beam.p, emitted.p);
      distance = select(virtuality < 0, 1e30, select(z > 0, (1 - z) * virtuality, 1e20));
    }
    return select(beam.p.z * emitted.p.z < 0, second_choice * distance, distance);
  }

  [[nodiscard]] Real between(const Cluster& a, const Cluster& b) const {
    if (settings_.ktscheme == 2) return a.p.e * b.p.e / square(a.p.e + b.p.e) * mass_squared(a.p + b.p);
    const Real sizes = sqrt(spatial_dot(a.p, a.p)) * sqrt(spatial_dot(b.p, b.p));
    const Real opening = sizes - spatial_dot(a.p, b.p);
    if (!settings_.has_hadron_beam()) return 2 * square(min(a.p.e, b.p.e)) * opening / sizes;
    // min(pT^2) 2 (cosh(Delta eta) - cos(Delta phi)) / D^2
    const Real kt = min(pt_squared(a.p), pt_squared(b.p)) * (1 / sqrt(pt_squared(a.p))) *
                    (1 / sqrt(pt_squared(b.p))) * opening * (2 / (settings_.d * settings_.d));
    const Real plain = max(a.mass, b.mass) + kt;
    if (settings_.maxjetflavor < 4) return plain;
    // A heavy particle has no collinear pole, so a light one is as far from it as from the beams.
    const double heavy = 1;
    return select((a.mass < heavy) & (b.mass >= heavy), second_choice * hardness(a.p),
                  select((b.mass < heavy) & (a.mass >= heavy), second_choice * hardness(b.p), plain));
  }

 private:
  /// Decides between equal distances: the beam that a cluster moves along comes first.
  static constexpr double second_choice = 1 + 1e-6;

  const Settings& settings_;
};

class Clusterer {
 public:
  Clusterer(const Settings& settings, const ClusterTable& layout, const graph::Table& table,
            std::span<const FourVector> momenta)
      : measures_(settings), layout_(layout), table_(table) {
    for (const int leg : layout.order)
      clusters_.push_back({momenta[leg], layout.masses[leg] * layout.masses[leg], 1U << leg});
    core_scale_ = measures_.hardness(clusters_[0].p + clusters_[1].p);
  }

  Clustered run(const Real& guide, Real state) && {
    for (const ClusterTable::Level& level : layout_.levels) state = merge_nearest(level, state);
    result_.vertices.push_back({ClusterTable::core_vertex, core_scale_, 0, 1});
    const auto ending = [&](int field) { return layout_.endings.at(layout_, table_, state, field); };
    const auto own = [&](int field) { return layout_.guides.at(layout_, table_, guide, field); };
    result_.guide = guide;
    result_.outcome = ending(ClusterTable::first_outcome) +
                      select(equal(ending(ClusterTable::topology), own(ClusterTable::guide_topology)),
                             own(ClusterTable::guide_variant), ending(ClusterTable::default_variant));
    return std::move(result_);
  }

 private:
  struct Choice {
    Real distance, entry, low, high;
  };

  [[nodiscard]] Choice nearest_pair(const ClusterTable::Level& level, const Real& state) const {
    constexpr double far = 1e37;
    Choice best;
    for (int column = 0; column < std::ssize(level.pairs); ++column) {
      const auto [low, high] = level.pairs[column];
      const Real entry = level.states.at(layout_, table_, state, column);
      const Cluster& a = clusters_[low];
      const Cluster& b = clusters_[high];
      Real distance = low < 2 ? measures_.to_beam(a, clusters_[1 - low], b) : measures_.between(a, b);
      if (low >= 2 && level.has_resonances) distance = select(entry < 0, mass_squared(a.p + b.p), distance);
      distance = select(equal(entry, 0), 2 * far, min(distance, far));
      const Mask wins = column == 0 ? true : distance < best.distance;
      best = {select(wins, distance, best.distance), select(wins, entry, best.entry),
              select(wins, low, best.low), select(wins, high, best.high)};
    }
    return best;
  }

  /// Returns the next state.
  Real merge_nearest(const ClusterTable::Level& level, const Real& state) {
    const Choice choice = nearest_pair(level, state);
    const auto is_at = [&](const Real& position, int wanted, int std::pair<int, int>::*end) {
      return std::ranges::find(level.pairs, wanted, end) == level.pairs.end() ? false
                                                                              : equal(position, wanted);
    };
    const auto is_low = [&](int i) { return is_at(choice.low, i, &std::pair<int, int>::first); };
    const auto is_high = [&](int i) { return is_at(choice.high, i, &std::pair<int, int>::second); };
    Cluster a = clusters_[level.pairs[0].first];
    Cluster b = clusters_[level.pairs[0].second];
    for (int i = 0; i < std::ssize(clusters_); ++i) {
      a = select(is_low(i), clusters_[i], a);
      b = select(is_high(i), clusters_[i], b);
    }
    const Mask initial = is_low(0) | is_low(1);
    const Cluster merged{
        a.p + select(initial, -b.p, b.p),
        select(level.has_resonances ? choice.entry < 0 : false, choice.distance, max(a.mass, b.mass)),
        a.legs + b.legs};
    result_.vertices.push_back({merged.legs, choice.distance, select(initial, measures_.hardness(b.p), 0),
                                Measures::fraction(clusters_[0].p + clusters_[1].p, b.p)});
    result_.last_pair_mt = sqrt(measures_.hardness(a.p) * measures_.hardness(b.p));

    for (int i = 0; i + 1 < std::ssize(clusters_); ++i) {
      const Mask moves_up = i < 2 ? false : choice.high <= i;
      clusters_[i] = select(is_low(i), merged, select(moves_up, clusters_[i + 1], clusters_[i]));
    }
    clusters_.pop_back();
    const FourVector total = clusters_[0].p + clusters_[1].p;
    core_scale_ = select(initial, measures_.hardness(total), core_scale_);
    const bool can_be_initial = initial.block != nullptr || initial.literal;
    if (can_be_initial && clusters_.size() > 3) realign(initial, total);
    return abs(choice.entry) - 1;
  }

  /// Once a beam has absorbed a cluster, goes to the rest frame of the two beams, with them along z.
  void realign(const Mask& absorbed, const FourVector& total) {
    constexpr double least_shat = 100;  // [GeV^2]
    const Mask moves = absorbed & (mass_squared(total) > least_shat);
    const FourVector frame = select(moves, {total.e, -total.x, -total.y, -total.z}, FourVector{1, 0, 0, 0});
    const Real mass = sqrt(mass_squared(frame));
    const FourVector velocity = (1 / mass) * frame;
    for (Cluster& cluster : clusters_) cluster.p = boost_from_rest(cluster.p, velocity, 1);
    // A reflection serves as well as a rotation, and is cheaper.
    FourVector normal = clusters_[0].p;
    const Real size = sqrt(spatial_dot(normal, normal));
    normal.e = 0;
    normal.z += select(normal.z < 0, -size, size);
    const Real factor = select(moves, 2 / spatial_dot(normal, normal), 0);
    for (Cluster& cluster : clusters_)
      cluster.p = cluster.p - (factor * spatial_dot(normal, cluster.p)) * normal;
  }

  Measures measures_;
  const ClusterTable& layout_;
  const graph::Table& table_;
  std::vector<Cluster> clusters_;  ///< The beams come first.
  Real core_scale_;
  Clustered result_;
};

/// The row of ClusterTable::starts for a guide, given which of its resonances are on shell.
Real start_row(const Settings& settings, const ClusterTable& layout, const graph::Table& table,
               std::span<const FourVector> momenta, const Real& guide) {
  const Real own_list = layout.guides.at(layout, table, guide, ClusterTable::resonances);
  Real pattern;
  for (int list = 0; list < std::ssize(layout.resonance_lists); ++list) {
    const std::vector<Resonant>& lines = layout.resonance_lists[list];
    const std::vector<Mask> near = on_shell(lines, momenta, settings.bwcutoff);
    Real bits;
    for (unsigned i = 0, bit = 0; i < lines.size(); ++i) {
      if (!lines[i].forced) bits += select(near[i], 1U << bit++, 0);
    }
    pattern = select(equal(own_list, list), bits, pattern);
  }
  return layout.guides.at(layout, table, guide, ClusterTable::first_start) + pattern;
}

}  // namespace

Real Clustered::at(const Real& name, Real Vertex::*field) const {
  Real value;
  for (const Vertex& vertex : vertices) value = select(equal(vertex.name, name), vertex.*field, value);
  return value;
}

void Clustered::set_scale(const Real& name, const Real& scale) {
  for (Vertex& vertex : vertices) vertex.scale = select(equal(vertex.name, name), scale, vertex.scale);
}

Real guide_in_channel(const ClusterTable& layout, const graph::Table& table, const Real& channel,
                      const Real& uniform) {
  if (layout.one_guide_each) return channel;
  // The sum must stay below the next channel after rounding.
  return table.find(channel + min(uniform, 1 - 1e-9), layout.thresholds.count, layout.thresholds.offset);
}

Clustered cluster(const Settings& settings, const ClusterTable& layout, const graph::Table& table,
                  std::span<const FourVector> momenta, const Real& guide) {
  const Real row = start_row(settings, layout, table, momenta, guide);
  const auto from = [&](ClusterTable::Start start) {
    return Clusterer(settings, layout, table, momenta)
        .run(guide, layout.starts.at(layout, table, row, start));
  };
  if (settings.chcluster) return from(ClusterTable::guided_start);
  Clustered result = from(ClusterTable::free_start);
  if (!layout.reclusters) return result;

  const Clustered guided = from(ClusterTable::guided_start);
  const Mask agrees = equal(layout.outcomes.at(layout, table, result.outcome, ClusterTable::jets),
                            layout.guides.at(layout, table, guide, ClusterTable::guide_jets));
  using Vertex = Clustered::Vertex;
  for (std::size_t i = 0; i < result.vertices.size(); ++i) {
    for (Real Vertex::*field : {&Vertex::name, &Vertex::scale, &Vertex::emitted_mt, &Vertex::fraction})
      result.vertices[i].*field = select(agrees, result.vertices[i].*field, guided.vertices[i].*field);
  }
  result.last_pair_mt = select(agrees, result.last_pair_mt, guided.last_pair_mt);
  result.outcome = select(agrees, result.outcome, guided.outcome);
  return result;
}

}  // namespace ampforge::generator
