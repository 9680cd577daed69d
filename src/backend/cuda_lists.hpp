#pragma once

#include <span>

#include "backend/cuda_shape.hpp"
#include "graph/kernel.hpp"

namespace ampforge::backend {

/// The rows of a tabled kernel as one list for each warp, in packets of 16 bytes.
///
/// An item is a command and then a row's words, for each of CudaShape::rows_per_warp rows, interleaved by
/// packet. The lower half of a command is a routine, or their number at the end of the list. The next bit
/// asks for a barrier before the jump to that routine, and the rest count the barriers after it: so a warp
/// that was idle waits where it can start at once.
struct WarpLists {
  static constexpr int packet_bits = 128;

  /// `words` replace the kernel's own.
  WarpLists(const graph::Kernel& kernel, std::span<const std::uint32_t> words, const CudaShape& shape);

  [[nodiscard]] int packets(const graph::Routine& routine) const {
    return routine.row_width * word_bits / packet_bits + 1;
  }

  int word_bits = 32;  ///< Or 16, if that is enough.
  /// The first packet of each warp's list, as 32 bits, and then the lists.
  std::vector<std::uint32_t> data;
};

}  // namespace ampforge::backend
