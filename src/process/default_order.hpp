#pragma once

#include "process/search.hpp"

namespace ampforge::process {

/// MadGraph's limit on the weighted order of a process that names no order: one for all its subprocesses, so
/// that those that start at a higher order drop out.
///
/// It is mostly the lowest order that has a diagram. But it is never below an estimate from the particles'
/// strongest couplings, and final gluons count as emissions from the process without them.
[[nodiscard]] int default_weighted_order(const DiagramSearch& search, const Definition& definition,
                                         const Selection& selection,
                                         std::span<const std::vector<Leg>> subprocesses);

}  // namespace ampforge::process
