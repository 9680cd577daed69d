#include "pme/gpu_source.hpp"

#include <fmt/core.h>

#include "kernel_text.hpp"

namespace ampforge::pme {

std::string tile_kernel_source() { return fmt::format("{}{}", kernel_text::prelude, kernel_text::tiles); }

std::string mesh_kernel_source(Precision precision, int order) {
  return fmt::format(
      "using Real = {};\nconstexpr int mesh_order = {};\nconstexpr int block_threads = {};\n{}{}",
      precision == Precision::f32 ? "float" : "double", order, gpu_block_threads, kernel_text::prelude,
      kernel_text::mesh);
}

}  // namespace ampforge::pme
