#pragma once

#include "exports/files.hpp"
#include "interop/evaluator.hpp"

namespace ampforge::exports {

struct SourceRequest {
  std::string target;             ///< cpp, cuda, hip, kokkos or openacc.
  std::string schedule = "auto";  ///< Or unrolled or tabled.
  std::string name;               ///< Of the namespace and the CMake target. Empty for one like me_gg_ttx.
  std::string process;            ///< For comments.
  amplitude::Options options;
};

/// A CMake project that needs nothing of ampforge. Its self-check holds values from `subprocess`. Throws
/// InputError.
[[nodiscard]] Files source_project(const interop::Evaluator& subprocess, SourceRequest request);

}  // namespace ampforge::exports
