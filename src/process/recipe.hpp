#pragma once

#include "process/recursion.hpp"

namespace ampforge::process {

/// A production or a decay with definite particles, and the decays that follow it.
struct Recipe {
  std::vector<Leg> legs;  ///< Its own, before those decays.
  /// Absolute, with the default order and the model's own limits in it.
  std::shared_ptr<const Selection> selection;
  std::vector<std::shared_ptr<const Recipe>> decays;  ///< One for each leg; null if it is stable.
  std::vector<OrderLimit> overall;                    ///< On this stage and its decays together.
  double symmetry_factor = 1;                         ///< Its decays' own factors included.

  [[nodiscard]] int incoming() const { return legs[1].incoming ? 2 : 1; }
};

using SharedRecipe = std::shared_ptr<const Recipe>;

/// The legs with each decayed particle replaced in place by its products.
[[nodiscard]] std::vector<Leg> stable_legs(const Recipe& recipe);

/// As in a process string: "g g > t t~, (t > b w+, w+ > e+ ve)".
[[nodiscard]] std::string describe(const model::Model& model, const Recipe& recipe);

}  // namespace ampforge::process
