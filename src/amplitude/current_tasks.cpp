#include "amplitude/current_tasks.hpp"

#include "amplitude/current_sum.hpp"

namespace ampforge::amplitude {

std::uint64_t CurrentTasks::key(int current, int item, int block) const {
  const PlannedCurrent& planned = plan_.currents[current];
  const Subset subset =
      helicities_.with_slower_legs(planned.subset, planned.has_propagator ? 0 : strategy_.recomputed_legs);
  return static_cast<std::uint64_t>(current) << 44U | static_cast<std::uint64_t>(item) << 20U |
         helicities_.key(subset, block);
}

Bundle CurrentTasks::component(const Component& wanted, int block) {
  const PlannedCurrent& current = plan_.currents[wanted.current];
  if (current.products.empty()) return kinematics_.external(wanted.current, block);
  const std::uint64_t name = key(wanted.current, wanted.colour, block);
  if (const auto known = components_.find(name); known != components_.end()) return known->second;

  Sum sum(*this, wanted.current, block);
  const int colours = static_cast<int>(current.components.size());
  if (wanted.colour >= colours) {
    sum.add_combination(current.combinations[wanted.colour - colours]);
    const Bundle result = sum.schedule(false)[0];
    return components_[name] = result;
  }
  const bool whole = colours <= strategy_.fused_colours;
  const int first = whole ? 0 : wanted.colour;
  const int end = whole ? colours : first + 1;
  for (int colour = first; colour < end; ++colour) sum.add_component(current.components[colour], whole);
  const std::vector<Bundle> results = sum.schedule(current.has_propagator);
  for (int colour = first; colour < end; ++colour)
    components_[key(wanted.current, colour, block)] = results[colour - first];
  return results[wanted.colour - first];
}

Bundle CurrentTasks::shared_product(int current, int product, int block) {
  const std::uint64_t name = key(current, product, block);
  if (const auto known = products_.find(name); known != products_.end()) return known->second;
  Sum sum(*this, current, block);
  sum.add_component({{product, 1}}, true);
  const Bundle result = sum.schedule(false)[0];
  return products_[name] = result;
}

}  // namespace ampforge::amplitude
