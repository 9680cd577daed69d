#pragma once

#include "process/recursion.hpp"

namespace ampforge::widths {

/// The width [GeV] of a decay into two or three particles, with alpha_s at the parent's mass. No propagator
/// may reach its pole. A three-body width is good to 1e-4 of itself, or to `tolerance` [GeV] if that is more.
[[nodiscard]] double partial_width(const model::Model& model, process::Recursion diagrams, double tolerance);

}  // namespace ampforge::widths
