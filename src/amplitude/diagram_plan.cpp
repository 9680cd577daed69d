#include "amplitude/diagram_plan.hpp"

#include <algorithm>
#include <set>

namespace ampforge::amplitude {
namespace {

/// A current like `like`, made from one subdiagram on each branch. Returns its index.
int add_subdiagram(Plan& plan, int like, const std::vector<int>& rules,
                   const std::vector<Component>& branches) {
  const PlannedCurrent& whole = plan.currents[like];
  PlannedCurrent current{whole.subset, whole.particle, whole.has_propagator, {}, {{}}};
  current.helicities = whole.helicities;
  current.is_conserved = whole.is_conserved;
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

/// The least, over all diagrams, of the legs of a diagram's largest vertex.
std::size_t smallest_valence(const process::Recursion& recursion) {
  std::vector<std::size_t> least;
  for (const process::Current& current : recursion.currents) {
    std::size_t own = current.joins.empty() ? 0 : SIZE_MAX;
    for (const process::Join& join : current.joins) {
      std::size_t largest = join.currents.size();
      for (const int branch : join.currents) {
        if (branch != process::Join::open) largest = std::max(largest, least[branch]);
      }
      own = std::min(own, largest);
    }
    least.push_back(own);
  }
  std::size_t result = SIZE_MAX;
  for (const process::Closing& closing : recursion.closings)
    result = std::min(result, std::max(least[closing.current], least[closing.amputated]));
  return result;
}

}  // namespace

void add_single_diagrams(Plan& plan, const process::Recursion& recursion) {
  std::vector<std::vector<SingleDiagram>> subdiagrams(recursion.currents.size());
  const auto combine = [&](int like, const std::vector<int>& rules, const std::vector<int>& branches,
                           std::vector<SingleDiagram>& results) {
    std::size_t choices = 1;
    for (const int branch : branches)
      choices *= branch == process::Join::open ? 1 : subdiagrams[branch].size();
    for (std::size_t choice = 0; choice < choices; ++choice) {
      std::vector<Component> chosen(branches.size());
      process::Diagram lines;
      if (plan.currents[like].has_propagator)
        lines.push_back({recursion.currents[like].subset, recursion.currents[like].particle});
      for (std::size_t leg = 0, rest = choice; leg < branches.size(); ++leg) {
        if (branches[leg] == process::Join::open) continue;
        const std::vector<SingleDiagram>& all = subdiagrams[branches[leg]];
        chosen[leg].current = all[rest % all.size()].current;
        std::ranges::copy(all[rest % all.size()].lines, std::back_inserter(lines));
        rest /= all.size();
      }
      results.push_back({add_subdiagram(plan, like, rules, chosen), std::move(lines)});
    }
  };
  const std::size_t valence = smallest_valence(recursion);
  for (int index = 0; index < std::ssize(recursion.currents); ++index) {
    if (index < std::ssize(recursion.legs)) subdiagrams[index] = {{index}};
    for (const process::Join& join : recursion.currents[index].joins) {
      if (join.currents.size() <= valence)
        combine(index, plan.vertices.of_vertex(join.vertex, join.open_leg()), join.currents,
                subdiagrams[index]);
    }
  }
  for (const process::Closing& closing : recursion.closings) {
    combine(plan.amplitude_index, {plan.vertices.closing(plan.currents[closing.current].spin())},
            {closing.current, closing.amputated}, plan.diagrams);
  }
}

std::vector<process::Diagram> listed_diagrams(const model::Model& model, const Plan& plan,
                                              const process::Recursion& recursion) {
  const auto key = [&](const process::Diagram& diagram) {
    std::set<std::pair<Subset, int>> lines;
    for (const process::Propagator& line : diagram) {
      const process::Resonance seen = recursion.s_channel(model, {line.subset, line.particle});
      lines.emplace(seen.subset, seen.particle);
    }
    return lines;
  };
  std::map<std::set<std::pair<Subset, int>>, process::Diagram> known;
  for (const process::Diagram& diagram : list_diagrams(recursion)) known.emplace(key(diagram), diagram);
  std::vector<process::Diagram> result;
  for (const SingleDiagram& diagram : plan.diagrams) result.push_back(known.at(key(diagram.lines)));
  return result;
}

}  // namespace ampforge::amplitude
