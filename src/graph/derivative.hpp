#pragma once

#include <span>
#include <vector>

#include "graph/real.hpp"

namespace ampforge::graph {

/// The derivatives of `result` by each of `variables`, which are inputs or parameters of its block, in one
/// reverse sweep. They are traced values like any other, so they can be differentiated again.
/// Steps, such as `floor`, a table's index or a condition, count as constant.
[[nodiscard]] std::vector<Real> gradient(const Real& result, std::span<const Real> variables);

}  // namespace ampforge::graph
