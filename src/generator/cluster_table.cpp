#include "generator/cluster_table.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>

#include "amplitude/options.hpp"
#include "core/error.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::generator {
namespace {

using process::Subset;
using Numbers = std::vector<double>;

/// Splits contact vertices until each has three lines. Final legs join each other before they join the beam.
std::vector<Line> with_cubic_vertices(std::vector<Line> lines, int legs) {
  const auto is_new_line = [&](Subset joined) {
    return std::ranges::all_of(lines, [&](const Line& line) {
      const Subset common = line.legs & joined;
      return line.legs != joined && (common == 0 || common == line.legs || common == joined);
    });
  };
  while (std::ssize(lines) < legs - 3) {
    std::vector<Subset> parts{1};
    for (int leg = 2; leg < legs; ++leg) parts.push_back(1U << leg);
    for (const Line& line : lines) parts.push_back(line.legs);
    std::set<std::pair<Subset, Subset>> joins;
    for (const Subset first : parts) {
      for (const Subset second : parts) {
        const Subset joined = first | second;
        if ((first & second) == 0 && joined != (1U << legs) - 3 && is_new_line(joined))
          joins.emplace(joined & 1U, joined);
      }
    }
    AMPFORGE_EXPECT(!joins.empty());
    lines.push_back({joins.begin()->second, contact_line});
  }
  std::ranges::sort(lines);
  return lines;
}

/// Its position in `items`, to which it is added if it is new.
template <class Item>
double number_in(std::vector<Item>& items, const Item& item) {
  auto found = std::ranges::find(items, item);
  if (found == items.end()) found = items.insert(found, item);
  return static_cast<double>(found - items.begin());
}

class ClusterTableBuilder {
 public:
  ClusterTableBuilder(const model::Model& model, const Settings& settings,
                      const process::Recursion& recursion, const Channels& channels, ClusterTable& table)
      : model_(model), settings_(settings), recursion_(recursion), channels_(channels), table_(table) {
    std::map<std::pair<int, std::vector<Subset>>, int> numbers;
    for (const Graph& graph : channels.graphs) {
      std::vector<Subset> shape;
      for (const Line& line : table.trees.emplace_back(with_cubic_vertices(graph.lines, legs())))
        shape.push_back(line.legs);
      const auto [known, is_new] = numbers.try_emplace({graph.strong_order, shape}, variants_.size());
      if (is_new) variants_.emplace_back();
      variants_[known->second].push_back(static_cast<int>(topologies_.size()));
      topologies_.push_back(known->second);
    }
  }

  /// Without `guided_starts` the tables are far smaller. Returns whether they are needed all the same.
  bool build(bool guided_starts) {
    std::vector<Numbers> guides = list_guides(guided_starts);
    for (int depth = 0; depth < legs() - 3; ++depth) add_level(depth == legs() - 4);
    add_endings();
    bool differs = false;
    for (std::size_t guide = 0; guide < guides.size(); ++guide) {
      const int tree = table_.tree_of_guide[guide];
      guides[guide][ClusterTable::guide_jets] = std::popcount(read(tree, any_history(tree)).jets);
      differs = differs || jet_counts_[channels_.graphs[tree].strong_order] !=
                               std::set{guides[guide][ClusterTable::guide_jets]};
    }
    table_.guides = append(guides);
    return differs;
  }

 private:
  struct State {
    std::vector<int> trees;
    std::vector<Subset> clusters;
    std::vector<Subset> on_shell;  ///< Resonances that are still to be made.
    /// All that a reading takes from the order of the merges: the beams that absorbed, and the last merge.
    std::vector<Subset> order;

    auto operator<=>(const State&) const = default;
  };
  struct Visit {
    int number = 0;
    std::vector<Merge> merges;  ///< One way to get here.
  };

  [[nodiscard]] int legs() const { return static_cast<int>(recursion_.legs.size()); }

  [[nodiscard]] const Line* find_line(int tree, Subset cluster) const {
    const std::vector<Line>& lines = table_.trees[tree];
    const auto line = std::ranges::find(
        lines, (cluster & 2U) == 0 ? cluster : recursion_.all_legs() ^ cluster, &Line::legs);
    return line == lines.end() ? nullptr : &*line;
  }

  [[nodiscard]] std::vector<Subset> single_legs() const {
    std::vector<Subset> clusters;
    for (const int leg : table_.order) clusters.push_back(1U << leg);
    return clusters;
  }

  /// Shorter rows are filled up with `no_vertex`.
  ClusterTable::Rows append(const std::vector<Numbers>& rows) {
    const std::size_t width = std::ranges::max(rows, {}, &Numbers::size).size();
    const ClusterTable::Rows placed{static_cast<double>(table_.values.size()), static_cast<int>(rows.size()),
                                    static_cast<int>(width)};
    for (const Numbers& row : rows) {
      table_.values.insert(table_.values.end(), row.begin(), row.end());
      table_.values.resize(table_.values.size() + width - row.size(), ClusterTable::no_vertex);
    }
    return placed;
  }

  int visit(State state, std::vector<Merge> merges) {
    constexpr std::size_t most_states = 2'000'000;
    if (states_.size() > most_states) {
      throw InputError(
          "'{}' can be clustered in more than {} ways; set dynamical_scale_choice to 3, without MLM merging",
          describe(model_, recursion_.legs), most_states);
    }
    return states_.try_emplace(std::move(state), Visit{static_cast<int>(states_.size()), std::move(merges)})
        .first->second.number;
  }

  int free_start(int strong_order, const std::vector<Subset>& on_shell) {
    const auto [known, is_new] = free_starts_.try_emplace({strong_order, on_shell});
    if (!is_new) return known->second;
    State state{{}, single_legs(), on_shell};
    for (int tree = 0; tree < std::ssize(table_.trees); ++tree) {
      const auto has_width = [&](Subset resonance) {
        const Line* line = find_line(tree, resonance);
        return line != nullptr && line->particle != contact_line && model_.width(line->particle) > 0;
      };
      if (channels_.graphs[tree].strong_order == strong_order && std::ranges::all_of(on_shell, has_width))
        state.trees.push_back(tree);
    }
    return known->second = visit(std::move(state), {});
  }

  /// Bit i of a pattern tells whether the i-th resonance that no decay chain forces is on shell.
  void add_starts(int tree, std::span<const Resonant> resonances, bool guided, std::vector<Numbers>& starts) {
    const auto optional = std::ranges::count(resonances, false, &Resonant::forced);
    for (unsigned pattern = 0; pattern < 1U << optional; ++pattern) {
      std::vector<Subset> on_shell;
      for (unsigned bit = 0; const Resonant& line : resonances) {
        if (line.forced || (pattern >> bit++ & 1U) != 0) on_shell.push_back(line.legs);
      }
      Numbers& start = starts.emplace_back(ClusterTable::start_fields);
      if (!settings_.chcluster)
        start[ClusterTable::free_start] = free_start(channels_.graphs[tree].strong_order, on_shell);
      if (guided) start[ClusterTable::guided_start] = visit({{tree}, single_legs(), on_shell}, {});
    }
  }

  [[nodiscard]] double variant_of(int tree) const {
    const std::vector<int>& variants = variants_[topologies_[tree]];
    return static_cast<double>(std::ranges::find(variants, tree) - variants.begin());
  }

  std::vector<Numbers> list_guides(bool guided_starts) {
    std::vector<Numbers> thresholds;
    std::vector<Numbers> guides;
    std::vector<Numbers> starts;
    for (int channel = 0; channel < std::ssize(channels_.sampled); ++channel) {
      const std::vector<int>& trees = channels_.sampled[channel].graphs;
      table_.one_guide_each = table_.one_guide_each && trees.size() == 1;
      double total = 0;
      for (const int tree : trees) total += coupling_weight(channels_.graphs[tree]);
      double before = 0;
      for (const int tree : trees) {
        thresholds.push_back({channel + before / total});
        before += coupling_weight(channels_.graphs[tree]);
        table_.tree_of_guide.push_back(tree);
      }
    }
    const std::set<int> sampled(table_.tree_of_guide.begin(), table_.tree_of_guide.end());
    for (int tree = 0; table_.draws_by_square && tree < std::ssize(table_.trees); ++tree) {
      if (!sampled.contains(tree)) table_.tree_of_guide.push_back(tree);
    }
    for (const int tree : table_.tree_of_guide) {
      const std::vector<Resonant> resonances = resonant_lines(model_, recursion_, channels_.graphs[tree]);
      guides.push_back({number_in(table_.resonance_lists, resonances), static_cast<double>(starts.size()),
                        static_cast<double>(topologies_[tree]), variant_of(tree), 0});
      add_starts(tree, resonances, guided_starts, starts);
    }
    table_.thresholds = append(thresholds);
    table_.starts = append(starts);
    return guides;
  }

  /// The entry of a state's row for two of its clusters.
  int advance(const State& state, const std::vector<Merge>& merges, int low, int high, bool last) {
    const Merge merge{state.clusters[low], state.clusters[high]};
    State next;
    std::ranges::copy_if(state.trees, std::back_inserter(next.trees),
                         [&](int tree) { return find_line(tree, merge.legs()) != nullptr; });
    if (next.trees.empty()) return 0;
    next = {std::move(next.trees), state.clusters, state.on_shell, state.order};
    next.clusters[low] = merge.legs();
    next.clusters.erase(next.clusters.begin() + high);
    const bool resonant = std::erase(next.on_shell, merge.legs()) > 0;
    if (merge.is_initial() || last) next.order.push_back(merge.legs());
    if (last) next.on_shell.clear();
    std::vector<Merge> longer = merges;
    longer.push_back(merge);
    return (1 + visit(std::move(next), std::move(longer))) * (resonant ? -1 : 1);
  }

  void add_level(bool last) {
    const std::map<State, Visit> states = std::exchange(states_, {});
    std::vector<Numbers> rows(states.size());
    ClusterTable::Level level;
    for (int high = 2; high < std::ssize(states.begin()->first.clusters); ++high) {
      for (int low = 0; low < high; ++low) {
        bool used = false;
        for (const auto& [state, seen] : states) {
          const double entry = rows[seen.number].emplace_back(advance(state, seen.merges, low, high, last));
          used = used || entry != 0;
          level.has_resonances = level.has_resonances || entry < 0;
        }
        if (used) {
          level.pairs.emplace_back(low, high);
        } else {
          for (Numbers& row : rows) row.pop_back();
        }
      }
    }
    level.states = append(rows);
    table_.levels.push_back(std::move(level));
  }

  /// Final legs merge first, and then the beams absorb them in turn.
  [[nodiscard]] std::vector<Merge> any_history(int tree) const {
    std::vector<Subset> clusters = single_legs();
    std::vector<Merge> merges;
    const auto merge_one = [&] {
      for (auto low = std::ssize(clusters) - 2; low >= 0; --low) {
        for (auto high = std::max<std::ptrdiff_t>(low + 1, 2); high < std::ssize(clusters); ++high) {
          if (find_line(tree, clusters[low] | clusters[high]) == nullptr) continue;
          merges.push_back({clusters[low], clusters[high]});
          clusters[low] |= clusters[high];
          clusters.erase(clusters.begin() + high);
          return true;
        }
      }
      return false;
    };
    while (clusters.size() > 3) AMPFORGE_EXPECT(merge_one());
    return merges;
  }

  [[nodiscard]] Reading read(int tree, std::span<const Merge> merges) const {
    return read_history(model_, settings_, recursion_.legs, table_.trees[tree], merges, Numbers(legs()));
  }

  void add_outcome(int tree, std::span<const Merge> merges) {
    const Reading reading = read(tree, merges);
    const auto name = [&](int vertex) {
      return vertex < 0                     ? ClusterTable::no_vertex
             : vertex == std::ssize(merges) ? ClusterTable::core_vertex
                                            : merges[vertex].legs();
    };
    Numbers& outcome = outcomes_.emplace_back(ClusterTable::outcome_fields);
    outcome[ClusterTable::jets] = std::popcount(reading.jets);
    outcome[ClusterTable::strong_s_channel] = reading.strong_s_channel ? 1 : 0;
    Numbers& rungs = rungs_.emplace_back();
    for (int index = 0; index < 2; ++index) {
      const Reading::Side& side = reading.sides.at(index);
      outcome[ClusterTable::first_vertex + index] = name(side.first);
      outcome[ClusterTable::ladder_end + index] = name(side.ladder.empty() ? -1 : side.ladder.back());
      outcome[ClusterTable::central_vertex + index] = name(side.central);
      for (std::size_t i = 1; i < side.ladder.size(); ++i) {
        rungs.insert(rungs.end(), {name(side.ladder[i]), static_cast<double>(index),
                                   number_in(table_.ladder_lines, merges[side.ladder[i - 1]].legs())});
      }
    }
    std::ranges::transform(reading.jet_births, std::back_inserter(jet_births_.emplace_back()), name);
    std::ranges::transform(reading.emissions, std::back_inserter(emissions_.emplace_back()), name);
    table_.tree_of_outcome.push_back(tree);
    jet_counts_[channels_.graphs[tree].strong_order].insert(outcome[ClusterTable::jets]);
  }

  void add_endings() {
    std::vector<Numbers> endings(states_.size());
    std::map<std::pair<int, std::vector<Subset>>, double> first_outcomes;
    for (const auto& [state, seen] : states_) {
      const int topology = topologies_[state.trees[0]];
      const auto [first, is_new] = first_outcomes.try_emplace({topology, state.order}, outcomes_.size());
      endings[seen.number] = {static_cast<double>(topology), first->second, variant_of(state.trees[0])};
      if (!is_new) continue;
      for (const int tree : variants_[topology]) add_outcome(tree, seen.merges);
    }
    table_.endings = append(endings);
    table_.outcomes = append(outcomes_);
    table_.jet_births = append(jet_births_);
    table_.emissions = append(emissions_);
    table_.rungs = append(rungs_);
  }

  const model::Model& model_;
  const Settings& settings_;
  const process::Recursion& recursion_;
  const Channels& channels_;
  ClusterTable& table_;
  std::vector<int> topologies_;             ///< By tree. Trees of different strong order never share one.
  std::vector<std::vector<int>> variants_;  ///< By topology.
  std::map<State, Visit> states_;           ///< Of the level in hand.
  std::map<std::pair<int, std::vector<Subset>>, int> free_starts_;
  std::vector<Numbers> outcomes_, jet_births_, emissions_, rungs_;
  std::map<int, std::set<double>> jet_counts_;  ///< By strong order.
};

}  // namespace

graph::Real ClusterTable::Rows::at(const ClusterTable& owner, const graph::Table& table,
                                   const graph::Real& row, int column) const {
  const double* first = &owner.values[static_cast<std::size_t>(offset) + column];
  for (std::ptrdiff_t other = 1; other < count; ++other) {
    if (first[other * width] != *first) return table.row(row, count, width, offset)[column];
  }
  return *first;
}

ClusterTable::ClusterTable(const model::Model& model, const Settings& settings,
                           const process::Recursion& recursion, const Channels& channels,
                           std::span<const int> positions) {
  const bool mixes_orders = std::ranges::any_of(channels.graphs, [&](const Graph& graph) {
    return graph.strong_order != channels.graphs[0].strong_order;
  });
  // MadEvent's squares lack the helicities whose diagrams cancel. With four legs there are many such, as in
  // q g > q Z, and propagators come closer.
  const bool can_draw = settings.sde_strategy == 1 && recursion.legs.size() > 4 &&
                        count_diagrams(recursion) <= amplitude::most_drawn_diagrams;
  const auto build = [&](bool guided_starts) {
    *this = ClusterTable();
    draws_by_square = can_draw && (guided_starts || mixes_orders);
    for (const process::Leg& leg : recursion.legs) masses.push_back(model.mass(leg.particle));
    order.resize(positions.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin() + 2, order.end(), [&](int a, int b) { return positions[a] < positions[b]; });
    return ClusterTableBuilder(model, settings, recursion, channels, *this).build(guided_starts);
  };
  if (build(settings.chcluster) && !settings.chcluster) {
    build(true);
    reclusters = true;
  }
}

std::vector<double> ClusterTable::guides_of(const model::Model& model, const Channels& channels,
                                            const process::Recursion& recursion,
                                            std::span<const process::Diagram> diagrams) const {
  const auto without_flavours = [&](const Graph& graph) {
    std::vector<std::tuple<Subset, int, int, int>> lines;
    for (const Line& line : graph.lines) {
      const model::Particle& particle = model.particles[line.particle];
      lines.emplace_back(line.legs, particle.spin, std::abs(particle.colour), particle.mass);
    }
    return lines;
  };
  std::map<decltype(without_flavours(channels.graphs[0])), double> known;
  for (double guide = 0; const int tree : tree_of_guide)
    known.emplace(without_flavours(channels.graphs[tree]), guide++);
  std::vector<double> found;
  for (const process::Diagram& diagram : diagrams) {
    const auto guide = known.find(without_flavours(Graph(model, recursion, diagram)));
    found.push_back(guide == known.end() ? -1 : guide->second);
  }
  return found;
}

}  // namespace ampforge::generator
