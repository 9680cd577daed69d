#pragma once

#include <cstdint>
#include <vector>

#include "process/recursion.hpp"

namespace ampforge::amplitude {

/// Splits the sum over helicities in two. A task covers all states of the blocked legs, mostly fermions,
/// whose zeros and shared terms are then found while tracing. Each choice of the other legs' states is a
/// block with tasks of its own.
class HelicityBlocks {
 public:
  HelicityBlocks(const model::Model& model, const std::vector<process::Leg>& legs, int block_helicities,
                 std::vector<process::Subset> mirrored = {});

  [[nodiscard]] int blocks() const { return count(all_ & ~blocked_); }
  [[nodiscard]] bool is_blocked(int leg) const { return (blocked_ >> leg & 1U) != 0; }
  /// Configurations of a subset's legs within a block.
  [[nodiscard]] int size(process::Subset subset) const { return count(subset & blocked_); }
  /// For each configuration of `whole` within a block, that of its `part`.
  [[nodiscard]] std::vector<int> restriction(process::Subset whole, process::Subset part) const;

  /// See `mirrored_pairs`.
  [[nodiscard]] const std::vector<process::Subset>& mirrored() const { return mirrored_; }
  /// For each configuration of `whole` within a block, the one in which both legs of a pair are flipped.
  [[nodiscard]] std::vector<int> mirror(process::Subset whole, process::Subset pair) const;

  /// The helicities of a leg's states: all that it has, or those that the process names.
  [[nodiscard]] const std::vector<int>& helicities(int leg) const { return helicities_[leg]; }
  /// A leg's state in a block, or in the configuration `within` it if the leg is blocked.
  [[nodiscard]] int state(int leg, int block, int within = 0) const;
  /// Equal for blocks in which the subset's legs have equal states.
  [[nodiscard]] std::uint32_t key(process::Subset subset, int block) const;
  /// The subset, with those of the `legs` slowest legs that change more slowly than one of its own.
  [[nodiscard]] process::Subset with_slower_legs(process::Subset subset, int legs) const;

 private:
  [[nodiscard]] int count(process::Subset subset) const;
  /// Lower legs change faster.
  [[nodiscard]] int digit(process::Subset subset, int number, int leg) const {
    return number / count(subset & ((1U << leg) - 1)) % states_[leg];
  }

  std::vector<std::vector<int>> helicities_;
  std::vector<int> states_;
  std::vector<process::Subset> mirrored_;
  process::Subset all_ = 0;
  process::Subset blocked_ = 0;
};

}  // namespace ampforge::amplitude
