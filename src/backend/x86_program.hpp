#pragma once

#include "backend/program.hpp"

namespace ampforge::backend::x86 {

/// Machine code for AVX2 or AVX-512, with an event in each lane.
[[nodiscard]] std::shared_ptr<const Program> compile(const graph::Kernel& kernel, Target target);

}  // namespace ampforge::backend::x86
