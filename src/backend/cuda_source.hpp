#pragma once

#include "backend/cuda_shape.hpp"
#include "backend/program.hpp"

namespace ampforge::backend {

/// A kernel as the GPU gets it.
struct CudaSource {
  /// `shared_bytes` is the most that one block can have.
  CudaSource(const graph::Kernel& kernel, int shared_bytes, const LaunchOptions& options = {});

  CudaShape shape;
  /// Of `extern "C" __global__ void kernel(Arguments)`. Its argument is a row of 64-bit words: the number of
  /// events; pointers to the warp lists, the coefficients and global scratch; a pointer and a stride for each
  /// batch; a pointer for each table; and the parameters.
  std::string text;
  std::vector<std::uint32_t> lists;
  std::size_t scratch_bytes = 0;  ///< Per block.
};

}  // namespace ampforge::backend
