#include "amplitude/diagram_plan.hpp"

#include <algorithm>

#include "process/diagrams.hpp"

namespace ampforge::amplitude {
namespace {

constexpr double most_diagrams = 2000;

/// A current like `like`, made from one subdiagram on each branch. Returns its index.
int add_subdiagram(Plan& plan, int like, const std::vector<int>& rules,
                   const std::vector<Component>& branches) {
  const PlannedCurrent& whole = plan.currents[like];
  PlannedCurrent current{whole.subset, whole.particle, whole.has_propagator, {}, {{}}};
  std::vector<const ColourTensor*> flows;
  for (const Component& branch : branches)
    flows.push_back(branch.current < 0 ? nullptr : &plan.currents[branch.current].leading_flows);
  for (const int index : rules) {
    const VertexRule& rule = plan.vertices.rules[index];
    current.components[0].push_back({static_cast<int>(current.products.size()), rule.factor});
    current.products.push_back({index, branches});
    const ColourTensor joined = like == plan.amplitude_index
                                    ? close_colours(*flows[0], *flows[1], Fierz::leading)
                                    : join_colours(rule.leading_colour, flows, Fierz::leading);
    for (const auto& entry : joined) current.leading_flows[entry.first] = 1;
  }
  plan.currents.push_back(std::move(current));
  return static_cast<int>(plan.currents.size()) - 1;
}

}  // namespace

void add_single_diagrams(Plan& plan, const process::Recursion& recursion) {
  if (count_diagrams(recursion) > most_diagrams) return;
  std::vector<std::vector<int>> subdiagrams(recursion.currents.size());
  const auto combine = [&](int like, const std::vector<int>& rules, const std::vector<int>& branches,
                           std::vector<int>& results) {
    const std::size_t first = branches.front() == process::Join::open ? 1 : 0;
    const std::size_t second = branches.size() - (branches.back() == process::Join::open ? 2 : 1);
    std::vector<Component> chosen(branches.size());
    for (const int a : subdiagrams[branches[first]]) {
      for (const int b : subdiagrams[branches[second]]) {
        chosen[first].current = a;
        chosen[second].current = b;
        results.push_back(add_subdiagram(plan, like, rules, chosen));
      }
    }
  };
  for (int index = 0; index < std::ssize(recursion.currents); ++index) {
    if (index < std::ssize(recursion.legs)) subdiagrams[index] = {index};
    for (const process::Join& join : recursion.currents[index].joins) {
      if (join.currents.size() == 3)
        combine(index, plan.vertices.of_vertex(join.vertex, join.open_leg()), join.currents,
                subdiagrams[index]);
    }
  }
  for (const process::Closing& closing : recursion.closings) {
    combine(plan.amplitude_index, {plan.vertices.closing(plan.currents[closing.current].spin())},
            {closing.current, closing.amputated}, plan.diagrams);
  }
}

}  // namespace ampforge::amplitude
