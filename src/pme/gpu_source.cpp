#include "pme/gpu_source.hpp"

#include <fmt/core.h>

#include "mesh_text.hpp"
#include "prelude_text.hpp"
#include "tiles_text.hpp"

namespace ampforge::pme {

std::string tile_kernel_source() { return fmt::format("{}{}", prelude_text, tiles_text); }

std::string mesh_kernel_source(Precision precision, int order) {
  return fmt::format(
      "using Real = {};\nconstexpr int mesh_order = {};\nconstexpr int block_threads = {};\n{}{}",
      precision == Precision::f32 ? "float" : "double", order, gpu_block_threads, prelude_text, mesh_text);
}

}  // namespace ampforge::pme
