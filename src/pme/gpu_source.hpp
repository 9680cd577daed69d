#pragma once

#include <string>

#include "pme/queue.hpp"

/// The kernels as self-contained source, which compiles as CUDA and, after <hip/hip_runtime.h>, as HIP.
namespace ampforge::pme {

/// Threads in a block: a multiple of both execution widths, 32 and 64.
constexpr int gpu_block_threads = 256;

[[nodiscard]] std::string tile_kernel_source();
[[nodiscard]] std::string mesh_kernel_source(Precision precision, int order);

}  // namespace ampforge::pme
