#pragma once

#include "backend/program.hpp"

namespace ampforge::backend {

/// Runs a kernel node by node, one event at a time: the oracle for the other back ends.
[[nodiscard]] std::shared_ptr<const Program> make_interpreter(const graph::Kernel& kernel, bool extended);

}  // namespace ampforge::backend
