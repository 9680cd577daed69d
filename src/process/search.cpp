#include "process/search.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "process/selection.hpp"

namespace ampforge::process {
namespace {

/// Summed over particles, this identifies their multiset: a clash has a chance of 2^-64.
std::uint64_t particle_hash(int particle) {
  std::uint64_t value = (static_cast<std::uint64_t>(particle) + 1) * 0x9E3779B97F4A7C15ULL;
  value = (value ^ value >> 30U) * 0xBF58476D1CE4E5B9ULL;
  return value ^ value >> 27U;
}

bool holds(const std::vector<int>& particles, int particle) {
  return std::ranges::find(particles, particle) != particles.end();
}

}  // namespace

const model::Vertex& vertex_at(const model::Model& model, int index) {
  const int active = static_cast<int>(model.vertices.size());
  return index < active ? model.vertices[index] : model.idle_vertices[index - active];
}

/// Builds one current for each set of legs and each particle that they can turn into.
class DiagramSearch::Run {
 public:
  Run(const DiagramSearch& search, const std::vector<Leg>& legs, const Selection& selection, Cut cut)
      : search_(search),
        model_(search.model_),
        selection_(selection),
        recursion_{legs},
        by_subset_(1U << legs.size()),
        sizes_(1U << legs.size()) {
    const bool has_massive_fermion = std::ranges::any_of(legs, [&](const Leg& leg) {
      const model::Particle& particle = model_.particles[leg.particle];
      return particle.spin % 2 == 0 && particle.mass != model::no_parameter;
    });
    for (std::size_t i = 0; i < legs.size(); ++i) {
      const model::Particle& particle = model_.particles[legs[i].particle];
      const Subset own = 1U << i;
      if (particle.spin % 2 == 0) fermions_ |= own;
      const bool light =
          cut.fermion_weight > 2 && particle.mass == model::no_parameter && has_massive_fermion;
      int size = particle.spin % 2 == 0 && !light ? cut.fermion_weight : 1;
      if (i == 0 && cut.at_first_leg) size = max_legs * cut.fermion_weight;
      for (Subset earlier = 0; earlier < own; ++earlier) sizes_[earlier | own] = sizes_[earlier] + size;
      by_subset_[own].push_back(static_cast<int>(i));
      recursion_.currents.push_back({own, legs[i].incoming ? particle.anti : legs[i].particle});
    }
  }

  Recursion run() {
    const Subset all = recursion_.all_legs();
    for (Subset subset = 1; subset < all; ++subset) {
      if (std::popcount(subset) > 1 && std::popcount(all ^ subset) > 1 && smaller(subset, all ^ subset))
        by_subset_[subset] = gather(subset, all, false);
    }
    for (Subset subset = 1; subset < all; ++subset) {
      if (by_subset_[subset].empty()) continue;
      for (const int amputated : gather(all ^ subset, subset, true)) {
        const int wanted = model_.particles[recursion_.currents[amputated].particle].anti;
        for (const int current : by_subset_[subset]) {
          if (recursion_.currents[current].particle == wanted)
            recursion_.closings.push_back({current, amputated});
        }
      }
    }
    drop_unused_currents(recursion_);
    return std::move(recursion_);
  }

 private:
  /// The total order of subsets that decides where a diagram is cut.
  [[nodiscard]] bool smaller(Subset a, Subset b) const {
    return std::pair(sizes_[a], a) < std::pair(sizes_[b], b);
  }

  /// The currents of `subset` whose branches are all smaller than `bound`.
  std::vector<int> gather(Subset subset, Subset bound, bool amputated) {
    target_ = {subset, 0, amputated};
    bound_ = bound;
    first_new_ = recursion_.currents.size();
    split(subset, 0, max_legs);
    std::vector<int> found(recursion_.currents.size() - first_new_);
    std::iota(found.begin(), found.end(), first_new_);
    return found;
  }

  /// Shares `rest` out among at most `room` more branches.
  void split(Subset rest, std::uint64_t hash, int room) {  // NOLINT(misc-no-recursion): once for each branch.
    const Subset lowest = rest & -rest;
    for (Subset others = rest ^ lowest;; others = (others - 1) & (rest ^ lowest)) {
      const Subset part = others | lowest;
      for (const int current : by_subset_[smaller(part, bound_) ? part : 0]) {
        const std::uint64_t longer = hash + particle_hash(recursion_.currents[current].particle);
        const auto entry = search_.entries_.find(longer);
        if (entry == search_.entries_.end()) continue;
        branches_.push_back(current);
        if (part == rest) {
          for (const Opening& opening : entry->second.openings) join(opening);
        } else if (entry->second.room > 0) {
          split(rest ^ part, longer, entry->second.room);
        }
        branches_.pop_back();
      }
      if (others == 0 || room == 1) return;
    }
  }

  /// Applies `/`, `$$` and `$` to the target's propagator.
  bool admit_propagator() {
    if (holds(selection_.forbidden, target_.particle)) return false;
    if (recursion_.is_t_channel(target_.subset)) return true;
    const int particle = recursion_.s_channel(model_, target_).particle;
    target_.vetoed = holds(selection_.vetoed, particle);
    return !holds(selection_.forbidden_s, particle);
  }

  void join(const Opening& opening) {
    const model::Vertex& vertex = vertex_at(model_, opening.vertex);
    std::vector<Current>& currents = recursion_.currents;
    target_.particle = model_.particles[vertex.particles[opening.open_leg]].anti;
    if (!target_.amputated && !admit_propagator()) return;

    // Equal particles may take their legs in any order. One that ignores the legs' numbers lets tasks share
    // routines.
    std::vector<int> left = branches_;
    std::ranges::stable_sort(left, {}, [&](int branch) {
      return std::pair(std::popcount(currents[branch].subset & fermions_),
                       std::popcount(currents[branch].subset));
    });
    Join join{opening.vertex, std::vector<int>(vertex.particles.size(), Join::open)};
    for (int leg = 0; leg < std::ssize(vertex.particles); ++leg) {
      if (leg == opening.open_leg) continue;
      const auto branch =
          std::ranges::find(left, vertex.particles[leg], [&](int i) { return currents[i].particle; });
      join.currents[leg] = *branch;
      left.erase(branch);
    }

    auto current = std::find_if(currents.begin() + static_cast<std::ptrdiff_t>(first_new_), currents.end(),
                                [&](const Current& known) { return known.particle == target_.particle; });
    if (current == currents.end()) current = currents.insert(current, target_);
    current->joins.push_back(std::move(join));
  }

  const DiagramSearch& search_;
  const model::Model& model_;
  const Selection& selection_;
  Recursion recursion_;
  std::vector<std::vector<int>> by_subset_;  ///< The currents with a propagator.
  std::vector<int> sizes_;                   ///< By subset.
  Subset fermions_ = 0;
  Current target_;
  Subset bound_ = 0;
  std::size_t first_new_ = 0;
  std::vector<int> branches_;
};

DiagramSearch::DiagramSearch(const model::Model& model, Vertices vertices) : model_(model) {
  const std::size_t count =
      model.vertices.size() + (vertices == Vertices::all ? model.idle_vertices.size() : 0);
  for (int index = 0; index < static_cast<int>(count); ++index) {
    const std::vector<int>& particles = vertex_at(model, index).particles;
    const int legs = static_cast<int>(particles.size());
    if (legs < 3 || legs > max_legs) continue;
    std::vector<std::uint64_t> hashes{0};  // By subset of the vertex's legs.
    for (const int particle : particles) {
      for (std::size_t i = 0, known = hashes.size(); i < known; ++i)
        hashes.push_back(hashes[i] + particle_hash(particle));
    }
    for (std::size_t subset = 1; subset + 1 < hashes.size(); ++subset) {
      int& room = entries_[hashes[subset]].room;
      room = std::max(room, legs - 1 - std::popcount(subset));
    }
    for (auto leg = particles.begin(); leg != particles.end(); ++leg) {
      if (std::ranges::find(particles, *leg) != leg) continue;
      entries_[hashes.back() - particle_hash(*leg)].openings.push_back(
          {index, static_cast<int>(leg - particles.begin())});
    }
  }
}

Recursion DiagramSearch::stage(const std::vector<Leg>& legs, const Selection& selection, Cut cut) const {
  Recursion recursion = Run(*this, legs, selection, cut).run();
  require_s_channels(model_, recursion, selection.required);
  limit_orders(model_, recursion, selection.limits);
  limit_squared_orders(model_, recursion, selection.squared);
  return recursion;
}

}  // namespace ampforge::process
