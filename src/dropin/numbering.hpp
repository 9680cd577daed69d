#pragma once

#include "dropin/description.hpp"
#include "interop/evaluator.hpp"

namespace ampforge::dropin {

/// The kernel that lists the weights of helicities, flows and diagrams, for momenta in any frame.
[[nodiscard]] amplitude::MatrixElementKernel weight_kernel(const interop::Evaluator& subprocess,
                                                           bool t_channel_widths);

/// For a client without a numbering: all helicity configurations, and that kernel's flows and diagrams.
[[nodiscard]] Numbering own_numbering(const interop::Evaluator& subprocess,
                                      const amplitude::MatrixElementKernel& kernel);

/// Where the lists of a `weight_kernel` stand in a client's numbering.
struct Matching {
  /// Throws InputError if the client lacks one of the kernel's helicity configurations.
  Matching(const interop::Evaluator& subprocess, const amplitude::MatrixElementKernel& kernel,
           const Numbering& numbering);

  std::vector<int> helicities;
  std::vector<int> flows;                  ///< -1 if the client lacks it.
  std::vector<std::vector<int>> channels;  ///< For each diagram, those with its propagators.
};

}  // namespace ampforge::dropin
