#include "amplitude/helicity_blocks.hpp"

#include <algorithm>
#include <bit>
#include <numbers>
#include <numeric>

#include "amplitude/wavefunctions.hpp"
#include "core/error.hpp"

namespace ampforge::amplitude {

using process::Subset;

HelicityBlocks::HelicityBlocks(const model::Model& model, const std::vector<process::Leg>& legs,
                               int block_helicities, std::vector<Subset> mirrored)
    : mirrored_(std::move(mirrored)), all_((1U << legs.size()) - 1) {
  const auto particle = [&](int leg) -> const model::Particle& {
    return model.particles[legs[leg].particle];
  };
  const auto massive = [&](int leg) { return particle(leg).mass != model::no_parameter; };
  for (int leg = 0; leg < std::ssize(legs); ++leg) {
    const process::Polarisation& named = legs[leg].helicities;
    std::vector<int>& own = helicities_.emplace_back(all_helicities(particle(leg).spin, massive(leg)));
    std::erase_if(own,
                  [&](int helicity) { return !named.empty() && std::ranges::count(named, helicity) == 0; });
    if (own.empty())
      throw InputError("{} has none of the helicities that the process names", particle(leg).name);
    states_.push_back(static_cast<int>(own.size()));
  }

  std::vector<int> order(legs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](int leg) { return std::pair(particle(leg).spin != 2, massive(leg)); });
  double size = 1;
  for (const int leg : order) {
    // Along a massless fermion line half of the configurations vanish.
    const bool chiral = particle(leg).spin == 2 && !massive(leg);
    size *= chiral ? std::numbers::sqrt2 : states_[leg];
    if (!chiral && size > 1.001 * block_helicities) break;
    blocked_ |= 1U << leg;
  }
}

int HelicityBlocks::count(Subset subset) const {
  int product = 1;
  for (; subset != 0; subset &= subset - 1) product *= states_[std::countr_zero(subset)];
  return product;
}

std::vector<int> HelicityBlocks::restriction(Subset whole, Subset part) const {
  std::vector<int> result(size(whole));
  for (Subset left = part & blocked_; left != 0; left &= left - 1) {
    const int leg = std::countr_zero(left);
    const int stride = size(part & ((1U << leg) - 1));
    for (int i = 0; i < std::ssize(result); ++i) result[i] += stride * digit(whole & blocked_, i, leg);
  }
  return result;
}

std::vector<int> HelicityBlocks::mirror(Subset whole, Subset pair) const {
  std::vector<int> result(size(whole));
  std::iota(result.begin(), result.end(), 0);
  for (Subset left = pair; left != 0; left &= left - 1) {
    const int leg = std::countr_zero(left);
    const int stride = size(whole & ((1U << leg) - 1));
    for (int& other : result) other += digit(whole & blocked_, other, leg) == 0 ? stride : -stride;
  }
  return result;
}

int HelicityBlocks::state(int leg, int block, int within) const {
  return is_blocked(leg) ? digit(blocked_, within, leg) : digit(all_ & ~blocked_, block, leg);
}

std::uint32_t HelicityBlocks::key(Subset subset, int block) const {
  std::uint32_t packed = 0;
  for (Subset left = all_ & ~blocked_; left != 0; left &= left - 1) {
    const int states = states_[std::countr_zero(left)];
    packed = packed * states + ((left & -left & subset) != 0 ? block % states : 0);
    block /= states;
  }
  return packed;
}

Subset HelicityBlocks::with_slower_legs(Subset subset, int legs) const {
  Subset faster = all_ & ~blocked_;
  Subset result = subset;
  for (; legs > 0 && faster != 0; --legs) {
    const Subset slowest = std::bit_floor(faster);
    faster ^= slowest;
    if ((subset & faster) != 0) result |= slowest;
  }
  return result;
}

}  // namespace ampforge::amplitude
