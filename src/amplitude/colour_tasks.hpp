#pragma once

#include "amplitude/colour_matrix.hpp"
#include "amplitude/task_values.hpp"

namespace ampforge::amplitude {

/// One block's amplitudes, a bundle for each vector of the colour basis: one set whose square is wanted, or
/// two for their interference 2 Re(A B*).
using Factors = std::vector<std::span<const Bundle>>;

/// Adds the tasks that square the amplitudes. The results add up to the sum over colours: one number, or one
/// for each helicity configuration if `by_helicity`.
[[nodiscard]] std::vector<Bundle> add_colour_sum(graph::Schedule& schedule, const ColourMatrix& matrix,
                                                 const Factors& factors, int squares_per_task,
                                                 bool by_helicity, graph::Type type);

/// `sum` plus the squared amplitude of one colour flow, over the block's helicities.
[[nodiscard]] Bundle add_flow_weight(graph::Schedule& schedule,
                                     const std::vector<std::pair<int, double>>& shares,
                                     const Factors& factors, Bundle sum);

/// The sum of bundles of equal length, value by value.
[[nodiscard]] Bundle add_sum(graph::Schedule& schedule, std::vector<Bundle> terms);

}  // namespace ampforge::amplitude
