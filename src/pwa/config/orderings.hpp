#pragma once

#include <vector>

#include "pwa/config/configuration.hpp"

namespace ampforge::pwa {

/// Every permutation of the particles that bear equal names, the identity first.
[[nodiscard]] std::vector<Ordering> symmetric_orderings(const Reaction& reaction);

/// AmpTools makes only those that exchange at most one pair of each name.
[[nodiscard]] bool amptools_makes(const Ordering& ordering, const Reaction& reaction);

}  // namespace ampforge::pwa
