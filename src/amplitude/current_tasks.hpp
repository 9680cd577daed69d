#pragma once

#include <unordered_map>

#include "amplitude/kinematic_tasks.hpp"

namespace ampforge::amplitude {

/// Adds the tasks that make currents to a schedule, each when it is first needed.
///
/// A current's bundle holds, for each helicity configuration within the block, its complex Lorentz
/// components.
class CurrentTasks {
 public:
  CurrentTasks(const Plan& plan, const Strategy& strategy, const HelicityBlocks& helicities,
               KinematicTasks& kinematics, graph::Schedule& schedule)
      : plan_(plan),
        strategy_(strategy),
        helicities_(helicities),
        kinematics_(kinematics),
        schedule_(schedule) {}

  Bundle component(const Component& wanted, int block);

 private:
  class Sum;

  /// A product that several tasks use, as a task of its own.
  Bundle shared_product(int current, int product, int block);
  [[nodiscard]] std::uint64_t key(int current, int item, int block) const;

  const Plan& plan_;
  const Strategy& strategy_;
  const HelicityBlocks& helicities_;
  KinematicTasks& kinematics_;
  graph::Schedule& schedule_;
  std::unordered_map<std::uint64_t, Bundle> components_;
  std::unordered_map<std::uint64_t, Bundle> products_;
};

}  // namespace ampforge::amplitude
