#include "process/recursion.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <numeric>
#include <tuple>

#include "process/subprocesses.hpp"

namespace ampforge::process {

struct Recipe {
  std::vector<Leg> legs;
  std::vector<OrderLimit> limits;
};

namespace {

/// Summed over particles, this identifies their multiset: a clash has a chance of 2^-64.
std::uint64_t particle_hash(int particle) {
  std::uint64_t value = (static_cast<std::uint64_t>(particle) + 1) * 0x9E3779B97F4A7C15ULL;
  value = (value ^ value >> 30U) * 0xBF58476D1CE4E5B9ULL;
  return value ^ value >> 27U;
}

int order_of(const model::Model& model, const model::Vertex& vertex, int order) {
  if (order != OrderLimit::weighted) return vertex.orders[order];
  int sum = 0;
  for (std::size_t i = 0; i < model.orders.size(); ++i) sum += model.orders[i].hierarchy * vertex.orders[i];
  return sum;
}

bool within(const Recursion& recursion, const Closing& closing, std::size_t tag, const OrderLimit& limit) {
  const int total =
      recursion.currents[closing.current].tags[tag] + recursion.currents[closing.amputated].tags[tag];
  return total >= limit.low && total <= limit.high;
}

void drop_unused_currents(Recursion& recursion) {
  std::vector<bool> used(recursion.currents.size());
  std::fill_n(used.begin(), recursion.legs.size(), true);
  for (const Closing& closing : recursion.closings) used[closing.current] = used[closing.amputated] = true;
  for (std::size_t i = used.size(); i-- > 0;) {
    if (!used[i]) continue;
    for (const Join& join : recursion.currents[i].joins) {
      for (const int branch : join.currents) {
        if (branch != Join::open) used[branch] = true;
      }
    }
  }
  std::vector<int> new_index(used.size());
  std::vector<Current> kept;
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i]) continue;
    new_index[i] = static_cast<int>(kept.size());
    for (Join& join : kept.emplace_back(std::move(recursion.currents[i])).joins) {
      for (int& branch : join.currents) branch = branch == Join::open ? branch : new_index[branch];
    }
  }
  recursion.currents = std::move(kept);
  for (Closing& closing : recursion.closings)
    closing = {new_index[closing.current], new_index[closing.amputated]};
}

}  // namespace

/// Builds all currents of one subprocess, tagged with the orders that `limits` name.
class RecursionBuilder::Search {
 public:
  Search(const RecursionBuilder& builder, const std::vector<Leg>& legs, std::span<const OrderLimit> limits,
         int fermion_weight = 1)
      : builder_(builder),
        fermion_weight_(fermion_weight),
        model_(builder.model_),
        limits_(limits),
        recursion_{legs},
        by_subset_(1U << legs.size()) {
    for (std::size_t i = 0; i < legs.size(); ++i) {
      const model::Particle& particle = model_.particles[legs[i].particle];
      if (particle.spin % 2 == 0) fermions_ |= 1U << i;
      by_subset_[1U << i].push_back(static_cast<int>(i));
      recursion_.currents.push_back({1U << i, legs[i].incoming ? particle.anti : legs[i].particle, false,
                                     std::vector<int>(limits.size())});
    }
  }

  Recursion run() {
    const Subset all = recursion_.all_legs();
    for (Subset subset = 1; subset < all; ++subset) {
      if (std::popcount(subset) > 1 && smaller(subset, all ^ subset))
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
    return std::move(recursion_);
  }

 private:
  /// The total order of subsets that decides where a diagram is cut.
  [[nodiscard]] bool smaller(Subset a, Subset b) const {
    const auto size = [this](Subset subset) {
      return std::popcount(subset) + (fermion_weight_ - 1) * std::popcount(subset & fermions_);
    };
    return std::pair(size(a), a) < std::pair(size(b), b);
  }

  /// The currents of `subset` whose branches are all smaller than `bound`.
  std::vector<int> gather(Subset subset, Subset bound, bool amputated) {
    target_ = {subset, 0, amputated};
    bound_ = bound;
    first_new_ = recursion_.currents.size();
    split(subset, 0);
    std::vector<int> found(recursion_.currents.size() - first_new_);
    std::iota(found.begin(), found.end(), first_new_);
    return found;
  }

  void split(Subset rest, std::uint64_t hash) {
    if (rest == 0) {
      const auto openings = builder_.openings_.find(hash);
      if (branches_.size() < 2 || openings == builder_.openings_.end()) return;
      for (const Opening& opening : openings->second) join(opening);
      return;
    }
    const Subset lowest = rest & -rest;
    for (Subset part = rest; part != 0; part = (part - 1) & rest) {
      if ((part & lowest) != 0 && smaller(part, bound_)) {
        for (const int current : by_subset_[part]) {
          branches_.push_back(current);
          split(rest ^ part, hash + particle_hash(recursion_.currents[current].particle));
          branches_.pop_back();
        }
      }
      if (branches_.size() + 1 == builder_.max_branches_) break;  // The last branch takes all that is left.
    }
  }

  void join(const Opening& opening) {
    const model::Vertex& vertex = model_.vertices[opening.vertex];
    std::vector<Current>& currents = recursion_.currents;
    target_.particle = model_.particles[vertex.particles[opening.open_leg]].anti;
    if (!target_.amputated && !model_.particles[target_.particle].propagates) return;
    target_.tags.clear();
    for (std::size_t tag = 0; tag < limits_.size(); ++tag) {
      target_.tags.push_back(order_of(model_, vertex, limits_[tag].order));
      for (const int branch : branches_) target_.tags.back() += currents[branch].tags[tag];
    }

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

    auto current = std::find_if(
        currents.begin() + static_cast<std::ptrdiff_t>(first_new_), currents.end(),
        [&](const Current& c) { return c.particle == target_.particle && c.tags == target_.tags; });
    if (current == currents.end()) current = currents.insert(current, target_);
    current->joins.push_back(std::move(join));
  }

  const RecursionBuilder& builder_;
  int fermion_weight_;
  const model::Model& model_;
  std::span<const OrderLimit> limits_;
  Recursion recursion_;
  std::vector<std::vector<int>> by_subset_;  ///< The currents with a propagator.
  Subset fermions_ = 0;
  Current target_;
  Subset bound_ = 0;
  std::size_t first_new_ = 0;
  std::vector<int> branches_;
};

RecursionBuilder::RecursionBuilder(const model::Model& model) : model_(model) {
  constexpr int unlimited = 99;
  for (int order = 0; order < std::ssize(model.orders); ++order) {
    const int limit = model.orders[order].expansion_order;
    if (limit > 0 && limit < unlimited) model_limits_.push_back({order, INT_MIN, limit});
  }
  for (int index = 0; index < std::ssize(model.vertices); ++index) {
    const std::vector<int>& particles = model.vertices[index].particles;
    max_branches_ = std::max(max_branches_, particles.size() - 1);
    std::uint64_t hash = 0;
    for (const int particle : particles) hash += particle_hash(particle);
    for (auto leg = particles.begin(); leg != particles.end(); ++leg) {
      if (std::ranges::find(particles, *leg) != leg) continue;
      openings_[hash - particle_hash(*leg)].push_back({index, static_cast<int>(leg - particles.begin())});
    }
  }
}

Recursion RecursionBuilder::build(const std::vector<Leg>& legs, std::vector<OrderLimit> limits,
                                  int fermion_weight) const {
  limits.insert(limits.end(), model_limits_.begin(), model_limits_.end());
  Recursion recursion = Search(*this, legs, limits, fermion_weight).run();

  // A limit that drops no diagram would only keep currents apart that can be summed.
  std::vector<OrderLimit> selecting;
  for (std::size_t tag = 0; tag < limits.size(); ++tag) {
    const auto passes = [&](const Closing& closing) { return within(recursion, closing, tag, limits[tag]); };
    if (!std::ranges::all_of(recursion.closings, passes)) selecting.push_back(limits[tag]);
  }
  if (selecting.size() < limits.size() && !recursion.closings.empty()) {
    recursion = Search(*this, legs, selecting, fermion_weight).run();
  }
  for (std::size_t tag = 0; tag < selecting.size(); ++tag) {
    std::erase_if(recursion.closings,
                  [&](const Closing& closing) { return !within(recursion, closing, tag, selecting[tag]); });
  }
  drop_unused_currents(recursion);
  recursion.recipe = std::make_shared<Recipe>(Recipe{legs, selecting});
  recursion.symmetry_factor = symmetry_factor(legs);
  recursion.limits = std::move(selecting);
  return recursion;
}

Recursion build_recursion(const model::Model& model, const std::shared_ptr<const Recipe>& recipe,
                          int fermion_weight) {
  return RecursionBuilder(model).build(recipe->legs, recipe->limits, fermion_weight);
}

std::optional<int> RecursionBuilder::lowest_weighted_order(const std::vector<Leg>& legs) const {
  std::vector<OrderLimit> limits = model_limits_;
  limits.push_back({OrderLimit::weighted, INT_MIN, INT_MAX});
  const Recursion recursion = Search(*this, legs, limits).run();
  std::optional<int> lowest;
  for (const Closing& closing : recursion.closings) {
    bool allowed = true;
    for (std::size_t tag = 0; tag < limits.size(); ++tag)
      allowed = allowed && within(recursion, closing, tag, limits[tag]);
    const int order =
        recursion.currents[closing.current].tags.back() + recursion.currents[closing.amputated].tags.back();
    if (allowed) lowest = std::min(order, lowest.value_or(order));
  }
  return lowest;
}

}  // namespace ampforge::process
