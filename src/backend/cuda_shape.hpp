#pragma once

#include <algorithm>

namespace ampforge::backend {

/// How a tabled kernel is spread over a GPU: each block of threads works on a few events at once, and its
/// warps share out the rows of each step.
///
/// Scratch is made of slots of 16 bytes, in lines. An address is a slot; the next 16 bytes of the same bundle
/// lie a line further on, and an event's own slot is the address XOR its number in the block.
struct CudaShape {
  static constexpr int warp = 32;
  static constexpr int slot_bytes = 16;
  /// Shared memory serves this many slots at once, if they differ modulo it.
  static constexpr int banks = 8;

  int threads = 128;
  int blocks_per_multiprocessor = 1;
  int events =
      0;  ///< Per block, a power of two up to a warp; 0 for an unrolled kernel, with a thread per event.
  bool shared_scratch = true;  ///< Otherwise scratch is in global memory.

  [[nodiscard]] int rows_per_warp() const { return warp / events; }
  [[nodiscard]] int line() const { return shared_scratch ? std::max(banks, events) : events; }
  /// Rows that take neighbouring threads. Shared memory is read twice as fast if all threads agree on their
  /// address with the one whose number differs in the lowest bit, or all with the one that differs in the
  /// next.
  [[nodiscard]] int neighbours() const { return shared_scratch ? std::min(4, rows_per_warp()) : 1; }
  [[nodiscard]] int event_of(int thread) const { return thread / neighbours() % events; }
  [[nodiscard]] int row_of(int thread) const {
    return thread % neighbours() + thread / (neighbours() * events) * neighbours();
  }
};

}  // namespace ampforge::backend
