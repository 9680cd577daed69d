#pragma once

#include "backend/x86_instruction.hpp"

namespace ampforge::backend::x86 {

/// A vector register, or else a place in memory.
struct Operand {
  int reg = -1;
  Place place;

  [[nodiscard]] bool in_register() const { return reg >= 0; }
};

/// An instruction with its registers. `load` copies operand 0 to `result`, and `store` copies it to `place`.
/// A fused operation's `result` is the register of one of its operands, and a select's that of its mask on
/// AVX-512. One operand at most is in memory: the last of a two-operand operation, the true side of a select,
/// the index of an AVX2 gather, or any of a fused operation. Library functions take and return their values
/// from register 0 on.
struct Placed {
  Instruction instruction;
  int result = -1;
  int temporary = -1;
  std::array<Operand, 3> operands;
};

struct Allocation {
  std::vector<Placed> code;
  int spill_bytes = 0;
};

[[nodiscard]] bool is_library_call(graph::Op op);

/// Assigns vector registers, evicting the value whose next use is furthest away (Belady's rule).
[[nodiscard]] Allocation allocate_registers(const std::vector<Instruction>& code, const Layout& layout);

}  // namespace ampforge::backend::x86
