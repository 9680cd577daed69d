#include "amplitude/selection.hpp"

#include <algorithm>

namespace ampforge::amplitude {
namespace {

using graph::Real;

ColourTags tags_of(const Flow& flow, const std::vector<process::Leg>& legs) {
  ColourTags tags(legs.size());
  const auto give = [&](int index, bool anticolour, int tag) {
    if (index >= Flow::first_slot) return;
    const int leg = index % Flow::second;
    const bool is_second = index != leg;
    // The colour of an outgoing particle is the anticolour of the incoming one that it is crossed to.
    tags[leg][(anticolour != legs[leg].incoming) != is_second ? 1 : 0] = is_second ? -tag : tag;
  };
  for (int index = 0, count = 0; index < Flow::indices; ++index) {
    if (flow.next[index] < 0) continue;
    give(index, false, ++count);
    give(flow.next[index], true, count);
  }
  return tags;
}

}  // namespace

void list_weights(graph::Trace& trace, int batch, const Values& weights) {
  for (int column = 0; const Real& weight : weights) trace.output(batch, column++, weight);
}

Draw::Draw(const Values& weights, const Real& uniform) {
  Values running{0};
  for (const Real& weight : weights) running.push_back(running.back() + weight);
  total = running.back();
  const Real threshold = uniform * total;
  Real low;
  Real size = weights.empty() ? 1 : weights[0];
  for (std::size_t i = 1; i < weights.size(); ++i) {
    const graph::Mask passed = running[i] < threshold;
    index += select(passed, Real{1}, Real{0});
    low = select(passed, running[i], low);
    size = select(passed, weights[i], size);
  }
  remainder = clamp((threshold - low) / size, 1e-16, 1);
}

Selection::Selection(const model::Model& model, const process::Recursion& recursion, const Plan& plan,
                     const Options& options, int wave_blocks, graph::Schedule& schedule)
    : recursion_(recursion), plan_(plan), options_(options), schedule_(schedule) {
  if (options.selects && !options.given_helicity) find_flows();
  weights_.assign(flow_shares_.size() + plan.diagrams.size(), std::vector(wave_blocks, zero_bundle));
  for (const SingleDiagram& diagram : plan.diagrams) {
    std::vector<std::size_t>& vetoes = diagram_vetoes_.emplace_back();
    for (const process::Propagator& line : diagram.lines) {
      const auto found =
          std::ranges::find(recursion.vetoed, recursion.s_channel(model, {line.subset, line.particle}));
      if (options.bw_cutoff > 0 && found != recursion.vetoed.end())
        vetoes.push_back(found - recursion.vetoed.begin());
    }
  }
}

/// As in MadGraph, a flow that 1/N suppresses in every diagram is never drawn, unless there is no other.
void Selection::find_flows() {
  const PlannedCurrent& amplitude = plan_.amplitude();
  std::map<Flow, Shares> flows;
  for (int i = 0; i < std::ssize(amplitude.basis.vectors()); ++i) {
    for (const auto& [flow, share] : amplitude.basis.vectors()[i]) flows[flow].emplace_back(i, share.real());
  }
  const auto suppressed = [&](const auto& entry) { return !amplitude.leading_flows.contains(entry.first); };
  if (!std::ranges::all_of(flows, suppressed)) std::erase_if(flows, suppressed);
  for (auto& [flow, shares] : flows) {
    tags_.push_back(tags_of(flow, recursion_.legs));
    flow_shares_.push_back(std::move(shares));
  }
  for (const SingleDiagram& diagram : plan_.diagrams) {
    std::vector<std::size_t>& own = diagram_flows_.emplace_back();
    for (const auto& entry : plan_.currents[diagram.current].leading_flows) {
      if (const auto found = flows.find(entry.first); found != flows.end())
        own.push_back(std::distance(flows.begin(), found));
    }
  }
}

void Selection::add_block(std::span<const Factors> products, CurrentTasks& currents, int block) {
  const auto add = [&](std::vector<Bundle>& sums, const Shares& shares, const Factors& factors) {
    Bundle& sum = sums[block % sums.size()];
    sum = add_flow_weight(schedule_, shares, factors, sum);
  };
  for (const Factors& factors : products) {
    for (std::size_t i = 0; i < flow_shares_.size(); ++i) add(weights_[i], flow_shares_[i], factors);
  }
  for (std::size_t i = 0; i < plan_.diagrams.size(); ++i) {
    const std::array alone{currents.component({plan_.diagrams[i].current}, block)};
    add(weights_[flow_shares_.size() + i], {{0, 1}}, {alone});
  }
}

std::vector<Bundle> Selection::arguments(KinematicTasks& kinematics) const {
  std::vector<Bundle> all;
  for (const std::vector<Bundle>& sums : weights_) all.push_back(add_sum(schedule_, sums));
  for (const process::Resonance& resonance : recursion_.vetoed) {
    if (options_.bw_cutoff > 0) all.push_back(kinematics.off_shell(resonance));
  }
  return all;
}

Real Selection::trace(graph::Trace& trace, std::span<const Values* const> arguments) const {
  const std::size_t first_veto = weights_.size();
  Values diagrams;
  Real all = 1e-300;
  for (const std::vector<std::size_t>& vetoes : diagram_vetoes_) {
    Real& weight = diagrams.emplace_back(element(arguments[flow_shares_.size() + diagrams.size()], 0));
    all += weight;
    for (const std::size_t veto : vetoes) weight *= element(arguments[first_veto + veto], 0);
  }
  const Columns columns{static_cast<int>(recursion_.legs.size())};
  Real uniform = trace.input(0, columns.flow_choice());
  const Draw diagram(diagrams, uniform);

  if (options_.selects) {
    Values flows;
    for (const Values* weight : arguments.first(flow_shares_.size()))
      flows.push_back(recursion_.parts > 1 ? abs(element(weight, 0)) : element(weight, 0));
    if (options_.flows_by_diagram && !options_.lists_weights && !diagrams.empty()) {
      // Not quite zero, so that the flows' own squares decide if the diagram has none of them.
      Values present(flows.size(), 1e-100);
      for (std::size_t i = 0; i < diagrams.size(); ++i) {
        const Real drawn = select(equal(diagram.index, static_cast<double>(i)), Real{1}, Real{0});
        for (const std::size_t flow : diagram_flows_[i]) present[flow] += drawn;
      }
      std::ranges::transform(flows, present, flows.begin(), std::multiplies{});
      uniform = diagram.remainder;
    }
    if (options_.lists_weights) {
      list_weights(trace, Columns::flow_weights_batch, flows);
      list_weights(trace, Columns::diagram_weights_batch, diagrams);
    } else {
      trace.output(1, Columns::flow, Draw(flows, uniform).index);
      if (options_.flows_by_diagram) trace.output(1, Columns::diagram, diagram.index);
    }
  }
  return arguments.size() > first_veto ? diagram.total / all : 1;
}

}  // namespace ampforge::amplitude
