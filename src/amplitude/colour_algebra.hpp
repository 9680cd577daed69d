#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <map>
#include <span>

#include "model/model.hpp"
#include "process/definition.hpp"

namespace ampforge::amplitude {

using Number = std::complex<double>;

constexpr double colour_count = 3;

/// A product of strings (t^a t^b ...)_ij and traces of SU(3) generators, normalised to tr(t^a t^b) =
/// delta^ab.
///
/// `next` leads from each index to the one on its right: from an outgoing quark through gluons to an outgoing
/// antiquark, or round a trace. The indices are the legs' numbers, `open_index` for the particle that a
/// current stands for, and temporary ones above that.
struct Flow {
  static constexpr std::int8_t absent = -1;
  static constexpr std::int8_t end = -2;
  static constexpr int open_index = process::max_legs;
  static constexpr int indices = 40;

  std::array<std::int8_t, indices> next;

  Flow() { next.fill(absent); }
  auto operator<=>(const Flow&) const = default;

  /// Takes a gluon's index out of its string or trace. Returns the factor left: tr(1) or 1.
  double remove(int index);
  [[nodiscard]] bool starts_string(int index) const;
  /// With each index i renamed to `names[i]`; those beyond `names` keep theirs.
  [[nodiscard]] Flow renamed(std::span<const int> names) const;
};

using ColourTensor = std::map<Flow, Number>;

/// Whether sums over a gluon's index include the -1/N term of the Fierz identity.
enum class Fierz : std::uint8_t { exact, leading };

/// The identity between an outgoing leg's index and the open one, for a representation 1, 3, -3 or 8.
[[nodiscard]] ColourTensor leg_colour(int leg, int representation);

/// A UFO colour structure between particles of these representations. Throws InputError if it is not
/// supported.
[[nodiscard]] ColourTensor vertex_colour(const model::TensorSum& structure,
                                         std::span<const int> representations, Fierz fierz);

/// A vertex contracted with a current on each leg. The leg whose current is null, if any, becomes the open
/// index.
[[nodiscard]] ColourTensor join_colours(const ColourTensor& vertex,
                                        std::span<const ColourTensor* const> currents, Fierz fierz);

/// Two currents contracted over their open indices.
[[nodiscard]] ColourTensor close_colours(const ColourTensor& first, const ColourTensor& second, Fierz fierz);

}  // namespace ampforge::amplitude
