#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "process/definition.hpp"

namespace ampforge::process {

/// A set of legs, one bit each.
using Subset = std::uint32_t;

struct Leg {
  int particle = 0;
  bool incoming = false;
};

/// A vertex that makes a current from smaller ones.
struct Join {
  static constexpr int open = -1;

  int vertex = 0;
  std::vector<int> currents;  ///< One for each leg of the vertex, and `open` for the leg that leads on.

  [[nodiscard]] int open_leg() const {
    return static_cast<int>(std::ranges::find(currents, open) - currents.begin());
  }
};

/// The sum of all subdiagrams that turn a set of legs into one particle.
struct Current {
  Subset subset = 0;
  int particle = 0;        ///< The outgoing particle that it stands for.
  bool amputated = false;  ///< It has no propagator.
  std::vector<int> tags;   ///< Its orders, one for each limit that selects diagrams.
  std::vector<Join> joins;
};

/// A current times an amputated current of all other legs.
struct Closing {
  int current = 0;
  int amputated = 0;
};

/// All diagrams of a subprocess, as a table of currents.
///
/// Each diagram is cut once, near its middle: at the largest branch of the vertex whose branches all hold at
/// most half of the legs. So no propagator is ever applied to more than half of them.
struct Recursion {
  std::vector<Leg> legs;
  std::vector<Current>
      currents;  ///< The legs themselves, then each current after those that it is made from.
  std::vector<Closing> closings;   ///< Empty if there is no diagram.
  std::vector<OrderLimit> limits;  ///< Those that select diagrams.

  [[nodiscard]] Subset all_legs() const { return (1U << legs.size()) - 1; }
  [[nodiscard]] int incoming() const { return legs[1].incoming ? 2 : 1; }
  /// Whether a propagator has an incoming particle on each side.
  [[nodiscard]] bool is_t_channel(Subset subset) const {
    return incoming() == 2 && (subset & 1U) != (subset >> 1U & 1U);
  }
};

/// Finds the diagrams of a model's subprocesses.
class RecursionBuilder {
 public:
  explicit RecursionBuilder(const model::Model& model);

  /// The diagrams within `limits` and the model's own limits on its orders.
  /// In finding a diagram's middle, a fermion counts for `fermion_weight` bosons.
  [[nodiscard]] Recursion build(const std::vector<Leg>& legs, std::vector<OrderLimit> limits,
                                int fermion_weight = 1) const;
  /// Of all diagrams; empty if there is none.
  [[nodiscard]] std::optional<int> lowest_weighted_order(const std::vector<Leg>& legs) const;

 private:
  class Search;
  struct Opening {
    int vertex;
    int open_leg;
  };

  const model::Model& model_;
  std::vector<OrderLimit> model_limits_;
  std::size_t max_branches_ = 2;
  /// By the hash of the particles on a vertex's other legs.
  std::unordered_map<std::uint64_t, std::vector<Opening>> openings_;
};

}  // namespace ampforge::process
