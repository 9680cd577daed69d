#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "graph/kernel.hpp"

namespace ampforge::backend::portable {

/// The C function that a Source defines. `strides` are the doubles from one column of a batch to the next.
using Function = void(std::size_t events, double* const* batches, const std::size_t* strides,
                      const double* const* tables, const double* parameters, const std::uint32_t* words,
                      const double* coefficients, void* scratch);
constexpr const char* function_name = "ampforge_kernel";

/// A kernel as C++ with GCC's and Clang's vector extensions, which includes no header.
struct Source {
  /// `vector_bytes` is the width of the CPU's vector registers, up to 64. A macro WIDENING, defined ahead of
  /// the text, multiplies that width, the lanes and the scratch memory. `head` stands before the function's
  /// parameters.
  Source(const graph::Kernel& kernel, int vector_bytes,
         std::string_view head = "extern \"C\" void ampforge_kernel");

  int lanes;
  std::string text;
  std::vector<std::uint32_t>
      words;  ///< For each step its routine, its number of rows and those rows; then ~0.
  std::size_t scratch_bytes = 0;
};

}  // namespace ampforge::backend::portable
