#pragma once

#include "exports/source_project.hpp"

namespace ampforge::exports {

/// The kernel and its tables for templates/vector.cpp.
[[nodiscard]] Files vector_kernel_files(const interop::Evaluator& subprocess, const SourceRequest& request);

/// The kernel, its tables and the algorithm that all launchers for GPUs share.
[[nodiscard]] Files team_kernel_files(const interop::Evaluator& subprocess, const SourceRequest& request);

}  // namespace ampforge::exports
