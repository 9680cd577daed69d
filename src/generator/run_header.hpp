#pragma once

#include "generator/run.hpp"

// What a run states about itself, in its result and before its events.
namespace ampforge::generator {

[[nodiscard]] std::vector<GroupResult> group_results(Integrands& integrands, const Integral& integral);

/// All but the counts of events, the weights and the times. The cross sections are those of `groups`.
[[nodiscard]] RunResult run_result(Integrands& integrands, const RunRequest& request,
                                   const Integral& integral, std::vector<GroupResult> groups);

/// The weight of an event that is neither overweight nor biased.
[[nodiscard]] double common_weight(const Settings& settings, const Integral& integral);

[[nodiscard]] io::RunInfo run_info(const RunSetup& setup, const Integral& integral,
                                   std::span<const ProcessResult> processes);

}  // namespace ampforge::generator
