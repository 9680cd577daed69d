#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace ampforge::generator {

/// Colour and anticolour, from 1, or 0 for none. A sextet has its second colour, negated, in the other place.
using Tags = std::array<int, 2>;

struct ColouredResonance {
  unsigned legs = 0;  ///< That it decays to.
  int colour = 1;     ///< 1, 3, -3, 6, -6 or 8.
};

/// The tags of resonances, each listed before those that it decays to, given those of all legs. None for one
/// that this colour flow does not pass through.
///
/// A triplet that decays through an epsilon tensor has a line of its own, which ends at the decay. Where the
/// flow lets the products' lines run through in its place, the products get new tags.
[[nodiscard]] std::vector<std::optional<Tags>> resonance_colours(
    std::span<const ColouredResonance> resonances, std::vector<Tags>& legs, int incoming);

}  // namespace ampforge::generator
