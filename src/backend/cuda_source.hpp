#pragma once

#include "backend/program.hpp"

namespace ampforge::backend {

/// How a tabled kernel is spread over a GPU: each block of threads works on a few events at once, and its
/// warps share out the rows of each step.
struct CudaShape {
  static constexpr int warp = 32;
  /// With fewer, the rows of a warp meet in the same banks of shared memory.
  static constexpr unsigned fewest_shared_events = 8;

  int threads = 128;
  int events =
      0;  ///< Per block, a power of two up to a warp; 0 for an unrolled kernel, with a thread per event.
  int blocks_per_multiprocessor = 1;
  bool shared_scratch = true;  ///< Otherwise scratch is in global memory.

  [[nodiscard]] int rows_per_warp() const { return warp / events; }
};

/// The rows of a tabled kernel as one list of words for each warp. An item of a list is a command: `barrier`,
/// `end` or a routine's number followed by the interleaved words of CudaShape::rows_per_warp rows. The lists
/// follow their starting positions, one for each warp.
struct WarpLists {
  static constexpr std::uint32_t barrier = 0xFFFFFFFE;
  static constexpr std::uint32_t end = 0xFFFFFFFF;

  WarpLists(const graph::Kernel& kernel, const CudaShape& shape);

  std::vector<std::uint32_t> words;
};

/// The source of `extern "C" __global__ void kernel(Arguments)`. Its argument is a row of 64-bit words: the
/// number of events; pointers to the warp lists, the coefficients and global scratch; a pointer and a stride
/// for each batch; a pointer for each table; and the parameters.
[[nodiscard]] std::string cuda_source(const graph::Kernel& kernel, const CudaShape& shape);

}  // namespace ampforge::backend
