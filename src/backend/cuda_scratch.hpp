#pragma once

#include "backend/cuda_shape.hpp"
#include "graph/kernel.hpp"

namespace ampforge::backend {

/// Where a block of threads keeps a tabled kernel's bundles.
struct ScratchLayout {
  std::vector<std::uint32_t> words;  ///< As Kernel::words, with the addresses of CudaShape.
  std::size_t bytes = 0;
};

/// In shared memory, bundles that a warp reads at once get different banks.
[[nodiscard]] ScratchLayout lay_out_scratch(const graph::Kernel& kernel, const CudaShape& shape);

}  // namespace ampforge::backend
