#pragma once

#include "amplitude/plan.hpp"

namespace ampforge::amplitude {

/// Adds to a plan the amplitude of each diagram, without its colour factor. As in MadEvent, a diagram is left
/// out if another one's largest vertex has fewer legs.
void add_single_diagrams(Plan& plan, const process::Recursion& recursion);

/// Each of the plan's diagrams as `list_diagrams` gives it for `recursion`, which may be cut elsewhere.
[[nodiscard]] std::vector<process::Diagram> listed_diagrams(const model::Model& model, const Plan& plan,
                                                            const process::Recursion& recursion);

}  // namespace ampforge::amplitude
