#pragma once

#include <array>
#include <compare>
#include <complex>
#include <cstdint>
#include <cstring>
#include <map>
#include <span>

#include "process/definition.hpp"

namespace ampforge::amplitude {

using Number = std::complex<double>;

constexpr double colour_count = 3;

/// A product of strings (t^a t^b ...)_ij, traces and epsilon tensors of SU(3), with tr(t^a t^b) = delta^ab.
///
/// `next` leads from each index to the one on its right: from an outgoing quark through gluons to an outgoing
/// antiquark, or round a trace. The indices are the legs' numbers, `open_index` for the particle that a
/// current stands for, and temporary ones above that. A sextet is two quarks, the other one `second` higher.
/// An epsilon tensor, or junction, is three slots in a row at which strings end; its conjugate starts them.
struct Flow {
  static constexpr std::int8_t absent = -1;
  static constexpr std::int8_t end = -2;
  static constexpr int open_index = process::max_legs;
  static constexpr int second = 32;
  static constexpr int first_slot = 2 * second;
  static constexpr int indices = first_slot + 3 * 8;

  std::array<std::int8_t, indices> next;

  Flow() { next.fill(absent); }
  bool operator==(const Flow&) const = default;
  bool operator<(const Flow& other) const { return std::memcmp(&next, &other.next, indices) < 0; }

  /// Takes a gluon's index out of its string or trace. Returns the factor left: tr(1) or 1.
  double remove(int index);
  [[nodiscard]] bool starts_string(int index) const;
  /// 1, 3, -3, 6, -6 or 8.
  [[nodiscard]] int representation(int index) const;
  /// Whether it has neither sextets nor junctions.
  [[nodiscard]] bool is_plain() const;
  /// With each index i renamed to `names[i]`; those beyond `names` keep theirs.
  [[nodiscard]] Flow renamed(std::span<const int> names) const;
  /// The complex conjugate.
  [[nodiscard]] Flow reversed() const;
  /// The product with a flow that has other indices.
  [[nodiscard]] Flow times(const Flow& other) const;
};

using ColourTensor = std::map<Flow, Number>;

/// Whether sums over a gluon's index include the -1/N term of the Fierz identity. Leading tensors only list
/// flows, so their terms never cancel.
enum class Fierz : std::uint8_t { exact, leading };

/// Adds a flow in its normal form: junctions in order, and those that share an index turned into strings.
void add_flow(ColourTensor& tensor, const Flow& flow, Number value, Fierz fierz);

}  // namespace ampforge::amplitude
