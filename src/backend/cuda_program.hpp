#pragma once

#include "backend/cuda_source.hpp"

namespace ampforge::backend {

/// The launch shape that suits a kernel on a GPU with this much shared memory for a block.
[[nodiscard]] CudaShape choose_shape(const graph::Kernel& kernel, int shared_bytes,
                                     const LaunchOptions& options = {});

[[nodiscard]] std::shared_ptr<const Program> compile_for_cuda(const graph::Kernel& kernel,
                                                              const LaunchOptions& options);

}  // namespace ampforge::backend
