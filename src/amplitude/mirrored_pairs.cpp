#include "amplitude/mirrored_pairs.hpp"

#include <algorithm>
#include <bit>

namespace ampforge::amplitude {
namespace {

bool is_gauge_boson(const PlannedCurrent& current) {
  return current.spin() == 3 && current.particle->mass == model::no_parameter;
}

/// Whether the pair only ever meets in currents of gauge bosons that have none of the `complex` legs.
bool stays_real(const Plan& plan, Subset pair, Subset complex) {
  return std::ranges::all_of(plan.currents, [&](const PlannedCurrent& current) {
    if (is_gauge_boson(current) && (current.subset & complex) == 0) return true;
    return std::ranges::none_of(current.products, [&](const Product& product) {
      std::vector<Subset> branches;
      for (const Component& branch : product.branches)
        branches.push_back(branch.current < 0 ? 0 : plan.currents[branch.current].subset);
      return meets(pair, current.subset, branches);
    });
  });
}

}  // namespace

bool meets(Subset pair, Subset whole, std::span<const Subset> branches) {
  const auto holds_pair = [&](Subset subset) { return (subset & pair) == pair; };
  return holds_pair(whole) && std::ranges::none_of(branches, holds_pair);
}

std::vector<Subset> mirrored_pairs(const process::Recursion& recursion, const Plan& plan) {
  Subset massive = 0;
  Subset unpaired = 0;
  for (std::size_t leg = 0; leg < recursion.legs.size(); ++leg) {
    const model::Particle& particle = *plan.currents[leg].particle;
    if (particle.mass != model::no_parameter) {
      massive |= 1U << leg;
    } else if (particle.spin == 2 && recursion.legs[leg].helicities.empty()) {
      unpaired |= 1U << leg;
    }
  }
  std::vector<Subset> pairs;
  for (const PlannedCurrent& current : plan.currents) {
    const Subset pair = current.subset;
    if (std::popcount(pair & unpaired) != 2 || std::popcount(pair) != 2 || !stays_real(plan, pair, massive))
      continue;
    pairs.push_back(pair);
    unpaired ^= pair;
  }
  return pairs;
}

}  // namespace ampforge::amplitude
