#include "generator/channels.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

namespace ampforge::generator {
namespace {

using PoleSet = std::vector<Pole>;

std::map<PoleSet, std::vector<Graph>> graphs_by_poles(const model::Model& model,
                                                      const process::Recursion& recursion, double bwcutoff) {
  std::map<PoleSet, std::vector<Graph>> graphs;
  for (const process::Diagram& diagram : list_diagrams(recursion)) {
    Graph graph(model, recursion, diagram);
    PoleSet poles;
    for (const auto& [legs, particle] : graph.lines) {
      const bool t_channel = recursion.is_t_channel(legs);
      Pole& pole = poles.emplace_back(Pole{legs >> recursion.incoming(), t_channel, model.mass(particle),
                                           t_channel ? 0 : model.width(particle)});
      if (pole.width < 0.1 * pole.mass &&
          std::ranges::count(recursion.vetoed, process::Resonance{legs, particle}) > 0)
        pole.veto = bwcutoff * pole.width;
    }
    std::ranges::sort(poles);
    graphs[poles].push_back(std::move(graph));
  }
  return graphs;
}

/// Drops the diagrams with a contact vertex whose poles another diagram has too.
void drop_covered(std::set<PoleSet>& sets) {
  const std::size_t fewest = std::ranges::min(sets, {}, &PoleSet::size).size();
  std::set<PoleSet> covered;
  for (std::set<PoleSet> larger = sets; !larger.empty();) {
    std::set<PoleSet> smaller;
    for (const PoleSet& poles : larger) {
      for (std::size_t i = 0; i < poles.size() && poles.size() > fewest; ++i) {
        PoleSet rest = poles;
        rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(i));
        if (covered.insert(rest).second) smaller.insert(std::move(rest));
      }
    }
    larger = std::move(smaller);
  }
  std::erase_if(sets, [&](const PoleSet& poles) { return covered.contains(poles); });
}

/// Takes the sets that exchanges of identical particles turn `first` into out of `left`, and counts them.
int take_copies(const PoleSet& first, unsigned exchangeable_finals, std::set<PoleSet>& left) {
  std::vector<PoleSet> found{first};
  left.erase(first);
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (std::size_t i = 0; exchangeable_finals >> (i + 1) != 0; ++i) {
      if ((exchangeable_finals >> (i + 1) & 1U) == 0) continue;
      PoleSet swapped = found[next];
      for (Pole& pole : swapped) {
        if (std::popcount(pole.finals >> i & 3U) == 1) pole.finals ^= 3U << i;
      }
      std::ranges::sort(swapped);
      if (left.erase(swapped) > 0) found.push_back(std::move(swapped));
    }
  }
  return static_cast<int>(found.size());
}

class TreeBuilder {
 public:
  TreeBuilder(const std::vector<Pole>& poles, const std::vector<double>& masses, Channel& channel)
      : poles_(poles), masses_(masses), channel_(channel) {}

  /// `before` holds the particles between the first beam and this system.
  void split(unsigned system, unsigned before) {
    if (std::has_single_bit(system)) return;
    Branching step;
    unsigned largest = system & -system;
    for (const int index : channel_.poles) {
      const Pole& pole = poles_[index];
      const unsigned part = pole.finals & system;
      if (!pole.t_channel) {
        if (pole.finals == system) step.resonance = index;
        if (pole.finals == part && part != system && std::popcount(part) > std::popcount(largest))
          largest = part;
      } else if (pole.finals == (before | part) && part != 0 && part != system &&
                 (step.exchange < 0 || rank(pole, system) < rank(poles_[step.exchange], system))) {
        step.exchange = index;
      }
    }
    step.first = step.exchange < 0 ? largest : poles_[step.exchange].finals & system;
    step.second = system ^ step.first;
    split(step.first, before);
    split(step.second, before | step.first);
    channel_.branchings.push_back(step);
  }

 private:
  /// Light particles leave a chain of exchanges first, as radiation leaves a hard process.
  [[nodiscard]] std::pair<double, double> rank(const Pole& exchange, unsigned system) const {
    return {std::min(hardness(exchange.finals & system), hardness(system & ~exchange.finals)), exchange.mass};
  }

  [[nodiscard]] double hardness(unsigned part) const {
    double sum = std::popcount(part);
    for (std::size_t i = 0; i < masses_.size(); ++i) sum += (part >> i & 1U) * masses_[i];
    for (const int index : channel_.poles) {
      if (!poles_[index].t_channel && (poles_[index].finals & ~part) == 0) sum += poles_[index].mass;
    }
    return sum;
  }

  const std::vector<Pole>& poles_;
  const std::vector<double>& masses_;
  Channel& channel_;
};

}  // namespace

Channels::Channels(const model::Model& model, const process::Recursion& recursion, double bwcutoff,
                   process::Subset marked) {
  std::map<PoleSet, std::vector<Graph>> all = graphs_by_poles(model, recursion, bwcutoff);
  std::set<PoleSet> sets;
  for (const auto& entry : all) sets.insert(sets.end(), entry.first);
  drop_covered(sets);

  std::map<Pole, int> numbers;
  const auto numbered = [&](const PoleSet& set) {
    std::vector<int> indices;
    for (const Pole& pole : set) {
      const auto [known, is_new] = numbers.try_emplace(pole, poles.size());
      if (is_new) poles.push_back(pole);
      indices.push_back(known->second);
    }
    return indices;
  };
  std::map<PoleSet, Channel> channels;
  for (const PoleSet& set : sets) {
    Channel& channel = channels[set] = {numbered(set)};
    for (Graph& graph : all[set]) {
      channel.weight = std::max(channel.weight, coupling_weight(graph));
      channel.graphs.push_back(static_cast<int>(graphs.size()));
      graphs.push_back(std::move(graph));
    }
    pole_sets.push_back({channel.poles, channel.weight});
  }

  const std::span finals = std::span(recursion.legs).subspan(recursion.incoming());
  std::vector<double> masses;
  for (const process::Leg& leg : finals) masses.push_back(model.mass(leg.particle));
  for (int leg = recursion.incoming() + 1; leg < std::ssize(recursion.legs); ++leg) {
    if (recursion.legs[leg] == recursion.legs[leg - 1] && (marked >> leg & 1U) == (marked >> (leg - 1) & 1U))
      exchangeable |= 1U << leg;
  }
  while (!sets.empty()) {
    const PoleSet first = *sets.begin();
    Channel& channel = sampled.emplace_back(std::move(channels[first]));
    channel.copies = take_copies(first, exchangeable >> recursion.incoming(), sets);
    TreeBuilder(poles, masses, channel).split((1U << finals.size()) - 1, 0);
  }
}

}  // namespace ampforge::generator
