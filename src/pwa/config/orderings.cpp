#include "pwa/config/orderings.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"

namespace ampforge::pwa {

std::vector<Ordering> symmetric_orderings(const Reaction& reaction) {
  constexpr std::size_t most_orderings = 5040;
  const std::vector<std::string>& names = reaction.particles;
  std::vector<Ordering> orderings{Ordering(names.size())};
  std::iota(orderings[0].begin(), orderings[0].end(), 0);
  // Each particle either stays, or trades places with an earlier one of its name.
  for (std::size_t later = 0; later < names.size(); ++later) {
    const std::size_t known = orderings.size();
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      if (names[earlier] != names[later]) continue;
      if (orderings.size() + known > most_orderings) {
        throw InputError("{}: the identical particles of {} have more than {} orderings", reaction.place,
                         reaction.name, most_orderings);
      }
      for (std::size_t i = 0; i < known; ++i) {
        Ordering traded = orderings[i];
        std::swap(traded[earlier], traded[later]);
        orderings.push_back(std::move(traded));
      }
    }
  }
  return orderings;
}

bool amptools_makes(const Ordering& ordering, const Reaction& reaction) {
  std::map<std::string, int> moved;
  for (std::size_t slot = 0; slot < ordering.size(); ++slot) {
    if (ordering[slot] != static_cast<int>(slot) && ++moved[reaction.particles[slot]] > 2) return false;
  }
  return true;
}

}  // namespace ampforge::pwa
