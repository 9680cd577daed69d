#pragma once

#include <memory>

#include "backend/x86_registers.hpp"

namespace ampforge::backend::x86 {

/// What the machine code is called with. It runs the kernel for one vector of events.
struct Call {
  std::byte* frame;
  std::byte* spills;
  std::byte* scratch;
  const void* constants;
  const std::uint32_t* words;  ///< Scratch addresses in bytes, and indices of coefficients.
  const double* coefficients;
  const float* single_coefficients;
  double* const* columns;
  const double* const* tables;
  std::size_t event_bytes;  ///< Where the vector starts in each column.
};

/// Executable memory; its pointer is that of a function `void(const Call*)`.
using MachineCode = std::shared_ptr<const void>;

[[nodiscard]] MachineCode assemble(const graph::Kernel& kernel, const std::vector<Allocation>& routines,
                                   const Layout& layout);

}  // namespace ampforge::backend::x86
