#pragma once

#include "generator/integrands.hpp"

namespace ampforge::generator {

/// A trial that got the exact matrix element.
struct Survivor {
  std::uint64_t trial = 0;
  double chance = 1;  ///< That it had of getting so far. Its weight counts one over this many times.
  double guess = 0;
};

/// Over trials, of an unbiased estimate of each one's weight.
struct WeightSums {
  double weights = 0, sizes = 0, squares = 0;
  double passed = 0;  ///< How many are not zero.

  void add(double weight);
};

/// Sieves a chunk's trials and evaluates the survivors. `use` gets those in one or more lots, each with the
/// workspace whose rows they are; Workspace::weights is on the host. Throws if a weight is NaN or infinite.
[[nodiscard]] WeightSums weigh(Integrands& integrands, const Integrands::Chunk& chunk,
                               const std::function<void(Workspace&, std::span<const Survivor>)>& use);

}  // namespace ampforge::generator
