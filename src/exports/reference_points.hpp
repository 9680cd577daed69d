#pragma once

#include <string>

#include "interop/evaluator.hpp"

namespace ampforge::exports {

/// The text of reference.hpp: points that suit a kernel with these options, and their values in f64.
[[nodiscard]] std::string reference_file(const interop::Evaluator& subprocess,
                                         const amplitude::Options& options);

}  // namespace ampforge::exports
