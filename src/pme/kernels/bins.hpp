#pragma once

#include "pme/kernels/host.hpp"

namespace ampforge::pme {

/// A GPU's atoms, sorted into cubes of mesh cells in one pass. Those that do not fit their bin go on a list.
struct Bins {
  static constexpr int edge = 8;  ///< [cells]

  /// Atomic additions to one cache line wait for each other, so each count has a line to itself.
  static constexpr int count_stride = 32;

  struct alignas(16) Entry {
    Array<float, 3> offset;  ///< From the bin's corner [cells].
    int atom;
  };

  Entry* entries = nullptr;  ///< `chunks` runs for each bin, with a place for each thread of a block.
  int* counts = nullptr;     ///< Of each bin, and then of the list.
  int* overflow = nullptr;
  Array<int, 3> size{};
  int total = 0;
  int chunks = 0;
};

}  // namespace ampforge::pme
