#pragma once

#include "backend/program.hpp"

namespace ampforge::backend {

[[nodiscard]] std::shared_ptr<const Program> compile_for_cuda(const graph::Kernel& kernel,
                                                              const LaunchOptions& options);

}  // namespace ampforge::backend
