#pragma once

#include "amplitude/colour_matrix.hpp"
#include "amplitude/task_values.hpp"

namespace ampforge::amplitude {

/// Adds the tasks that square one block's amplitudes, a bundle for each vector of the colour basis. The
/// results add up to the sum over colours: one number, or one for each helicity configuration if
/// `by_helicity`.
[[nodiscard]] std::vector<Bundle> add_colour_sum(graph::Schedule& schedule, const ColourMatrix& matrix,
                                                 std::span<const Bundle> amplitudes, int squares_per_task,
                                                 bool by_helicity, graph::Type type);

/// `sum` plus the squared amplitude of one colour flow, over the block's helicities.
[[nodiscard]] Bundle add_flow_weight(graph::Schedule& schedule,
                                     const std::vector<std::pair<int, double>>& shares,
                                     std::span<const Bundle> amplitudes, Bundle sum);

/// The sum of bundles of equal length, value by value.
[[nodiscard]] Bundle add_sum(graph::Schedule& schedule, std::vector<Bundle> terms);

}  // namespace ampforge::amplitude
