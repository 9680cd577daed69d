#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "graph/kernel.hpp"

namespace ampforge::backend::x86 {

/// A vector in memory: `offset` bytes past a base.
struct Place {
  enum class Base : std::uint8_t {
    none,
    constants,
    frame,  ///< A launch's own memory: its broadcast parameters and the event indices.
    spills,
    column,       ///< The current events of Layout::columns[index].
    row,          ///< The scratch address in word `index` of the current row.
    coefficient,  ///< One number, to be broadcast, at the index in word `index` of the current row.
  };
  Base base = Base::none;
  std::int32_t index = 0;
  std::int32_t offset = 0;
};

/// One operation on whole vectors. Its result is named by its position; a leaf has only a `place`.
struct Instruction {
  graph::Op op = graph::Op::load;
  bool single = false;  ///< Acts on, or converts to, f32.
  std::array<std::int32_t, 3> operands{-1, -1, -1};
  Place place;  ///< Where a `load` lies or a `store` goes; a gather's table and offset.
  int immediate = 0;
};

/// What the routines of one kernel share.
struct Layout {
  int vector_bytes = 0;
  /// Vectors that one f64 value takes. It is 2 in a kernel with f32 values, which fill a vector.
  int parts = 1;
  std::map<std::uint64_t, int> constants;  ///< Bit pattern of a 64-bit lane, to its position in the pool.
  std::map<std::pair<int, int>, int>
      columns;  ///< (batch, column) to its position among the frame's pointers.

  [[nodiscard]] int lanes() const { return parts * vector_bytes / 8; }
  /// The frame holds the event indices, then a vector for each parameter.
  [[nodiscard]] int parameter_offset(std::size_t index) const {
    return static_cast<int>(parts + index) * vector_bytes;
  }
};

/// Splits nodes into vector operations that the processor has, and stores each result as soon as it is known.
[[nodiscard]] std::vector<Instruction> select_instructions(const graph::Routine& routine, Layout& layout);

}  // namespace ampforge::backend::x86
