#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace ampforge::graph {

/// Integers are unsigned and 64 bits wide. f32 has arithmetic, roots and memory operations alone.
enum class Type : std::uint8_t { f32, f64, integer, mask };

enum class Op : std::uint8_t {
  // Leaves.
  constant,     ///< `payload` holds the bits of a double or of an integer.
  parameter,    ///< Launch parameter `payload`, equal for all events.
  input,        ///< Column `payload` of batch `place`.
  event_index,  ///< Position of the event in the launch.
  load,         ///< Scratch at `payload` units past the address in word `place` of the row.
  coefficient,  ///< Kernel::coefficients at `payload` past the index in word `place` of the row.
  // Arithmetic. The three fused forms are a*b + c, a*b - c and c - a*b.
  add,
  subtract,
  multiply,
  divide,
  negate,
  multiply_add,
  multiply_subtract,
  subtract_product,
  sqrt,
  abs,
  floor,
  min,  ///< a < b ? a : b
  max,  ///< a > b ? a : b
  exp,
  log,
  sin,
  cos,
  atan2,
  // Masks.
  less,
  less_equal,
  equal,
  mask_and,
  mask_or,
  mask_not,
  select,  ///< a ? b : c
  // Integers.
  integer_add,
  bit_and,
  bit_or,
  bit_xor,
  multiply_low,  ///< The 64-bit product of the operands' low 32 bits.
  shift_left,    ///< By `payload` bits.
  shift_right,
  to_integer,  ///< From a whole number in [0, 2^52).
  to_real,     ///< From an integer below 2^52.
  convert,     ///< Between f32 and f64.
  gather,      ///< Element a + `payload` of table `place`.
  // Effects, addressed as `input` and `load` are.
  output,
  store,
};

/// Operands precede their users, so the order of creation is an order of execution.
struct Node {
  Op op = Op::constant;
  Type type = Type::f64;
  std::uint16_t place = 0;
  std::array<std::int32_t, 3> operands{-1, -1, -1};
  std::uint64_t payload = 0;

  bool operator==(const Node&) const = default;
  [[nodiscard]] bool is_effect() const { return op == Op::output || op == Op::store; }
};

/// Straight-line code for one event. It never reads a place after writing it.
class Block {
 public:
  /// Index of the node, which is that of an equal earlier one where there is one.
  std::int32_t add(const Node& node);

  [[nodiscard]] const std::vector<Node>& nodes() const { return nodes_; }

 private:
  std::vector<Node> nodes_;
  std::vector<std::int32_t> buckets_;  ///< Open addressing; -1 is empty.
};

/// The nodes that an effect depends on, with each product that only one sum uses fused into that sum.
[[nodiscard]] std::vector<Node> finish(const Block& block);

}  // namespace ampforge::graph
