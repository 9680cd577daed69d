#pragma once

#include "amplitude/kinematic_tasks.hpp"

namespace ampforge::amplitude {

/// With a condition below this, f32 currents keep the matrix element within 1e-4.
constexpr double largest_stable_condition = 150;

/// False for interferences, spin 2 and special propagators, whose cancellations `add_condition` cannot
/// foresee.
[[nodiscard]] bool has_known_condition(const process::Recursion& recursion, const Plan& plan);

/// By how much cancellations may magnify the currents' rounding errors.
[[nodiscard]] Bundle add_condition(graph::Schedule& schedule, KinematicTasks& kinematics,
                                   const model::Model& model, const process::Recursion& recursion,
                                   const Plan& plan);

}  // namespace ampforge::amplitude
