#pragma once

#include "generator/integrands.hpp"
#include "generator/team.hpp"

namespace ampforge::generator {

/// Whether a normalising flow is trained.
enum class FlowUse : std::uint8_t { automatic, always, never };

/// Collective. Adapts the integrands' `sampling` until more of it would not repay its cost for this many
/// events. Costs are counts of operations, so no clock has a say. Returns the share of the trials that each
/// integrand should get. Throws InputError if the integral diverges or is zero.
[[nodiscard]] std::vector<double> adapt(Integrands& integrands, Team& team, std::uint64_t events,
                                        FlowUse flow_use);

}  // namespace ampforge::generator
