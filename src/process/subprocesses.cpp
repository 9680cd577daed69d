#include "process/subprocesses.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

#include "core/error.hpp"

namespace ampforge::process {
namespace {

using model::Model;

constexpr std::size_t max_assignments = 200'000;

void check_assignments(const Definition& definition, std::size_t count) {
  if (count <= max_assignments) return;
  throw InputError(
      "process '{}': its labels stand for more than {} subprocesses; use fewer or narrower labels",
      definition.text, max_assignments);
}

[[noreturn]] void refuse_without_diagrams(const Model& model, const Definition& definition) {
  throw InputError(
      "process '{}' has no diagrams at tree level in the model {}; check its charges, flavours{}",
      definition.text, model.name,
      definition.selection.limits.empty() ? " and spins" : " and coupling orders");
}

void refuse_unfinished(const Definition& definition) {
  const Selection& selection = definition.selection;
  if (definition.decays.empty() && selection.forbidden.empty() && selection.forbidden_s.empty() &&
      selection.vetoed.empty() && selection.required.empty() &&
      definition.text.find_first_of("{^") == std::string::npos)
    return;
  throw InputError("process '{}': decays, selections, polarisations and squared orders are not supported",
                   definition.text);
}

/// Each set of final particles once, in the first order that the labels allow.
std::vector<std::vector<int>> final_states(const Definition& definition) {
  std::vector<std::vector<int>> states(1);
  for (const std::vector<int>& label : definition.final) {
    std::set<std::vector<int>> seen;
    std::vector<std::vector<int>> longer;
    for (const std::vector<int>& state : states) {
      for (const int particle : label) {
        std::vector<int> extended = state;
        extended.push_back(particle);
        std::vector<int> sorted = extended;
        std::ranges::sort(sorted);
        if (seen.insert(sorted).second) longer.push_back(std::move(extended));
      }
      check_assignments(definition, longer.size());
    }
    states = std::move(longer);
  }
  return states;
}

/// The legs in an order that does not depend on flavour names, so that equal subprocesses look equal.
Subprocess in_standard_order(const Model& model, const std::vector<int>& written, int incoming) {
  const auto kind = [&](int position) {
    const model::Particle& particle = model.particles[written[position]];
    return std::tuple(-particle.spin, -particle.colour, particle.mass, -particle.charge);
  };
  std::vector<int> positions(written.size());
  std::iota(positions.begin(), positions.end(), 0);
  if (incoming == 2 && kind(1) < kind(0)) std::swap(positions[0], positions[1]);
  const auto flavour = [&](int position) { return std::abs(model.particles[written[position]].pdg); };
  std::ranges::stable_sort(positions.begin() + incoming, positions.end(), {}, [&](int position) {
    const auto beam =
        std::ranges::find(positions.begin(), positions.begin() + incoming, flavour(position), flavour);
    return std::tuple(kind(position), beam - positions.begin(), flavour(position));
  });
  Subprocess subprocess{{}, positions};
  for (const int position : positions) subprocess.particles.push_back(written[position]);
  return subprocess;
}

std::vector<Subprocess> assignments(const Model& model, const Definition& definition) {
  const auto charge = [&](const std::vector<int>& particles) {
    double sum = 0;
    for (const int particle : particles) sum += model.particles[particle].charge;
    return std::lround(sum * 60);
  };
  std::multimap<long, std::vector<int>> finals;
  for (const std::vector<int>& state : final_states(definition)) finals.emplace(charge(state), state);

  const int incoming = static_cast<int>(definition.initial.size());
  std::vector<Subprocess> all;
  for (const int first : definition.initial.front()) {
    for (const int second : incoming == 2 ? definition.initial.back() : std::vector{0}) {
      std::vector<int> written{first, second};
      written.resize(incoming);
      for (auto [state, end] = finals.equal_range(charge(written)); state != end; ++state) {
        written.resize(incoming);
        written.insert(written.end(), state->second.begin(), state->second.end());
        all.push_back(in_standard_order(model, written, incoming));
      }
      check_assignments(definition, all.size());
    }
  }
  return all;
}

std::vector<Leg> legs_of(const std::vector<int>& particles, const Definition& definition) {
  std::vector<Leg> legs;
  for (const int particle : particles) legs.push_back({particle, legs.size() < definition.initial.size()});
  return legs;
}

/// Gives equal numbers to recursions that are the same expression in the model's structures and parameters.
class Fingerprints {
 public:
  explicit Fingerprints(const Model& model) : model_(model) {}

  int operator()(const Recursion& recursion) {
    std::vector<int> currents;
    for (const Current& current : recursion.currents) {
      std::vector<int> key;
      for (const Join& join : current.joins) {
        std::vector<int> join_key;
        for (const int branch : join.currents)
          join_key.push_back(branch == Join::open ? -1 : currents[branch]);
        for (const model::VertexTerm& term : model_.vertices[join.vertex].terms) {
          join_key.insert(join_key.end(), {-2, term.colour, term.lorentz, term.coupling});
        }
        key.push_back(number(join_key));
      }
      std::ranges::sort(key);
      const model::Particle& particle = model_.particles[current.particle];
      key.insert(key.end(), {-3, static_cast<int>(current.subset), particle.spin, particle.colour,
                             particle.mass, particle.width});
      currents.push_back(number(key));
    }
    std::vector<int> key;
    for (const Closing& closing : recursion.closings) {
      key.push_back(number({-4, currents[closing.current], currents[closing.amputated]}));
    }
    std::ranges::sort(key);
    key.insert(key.end(), {-5, static_cast<int>(symmetry_factor(recursion.legs))});
    return number(key);
  }

 private:
  int number(const std::vector<int>& key) { return numbers_.try_emplace(key, numbers_.size()).first->second; }

  const Model& model_;
  std::map<std::vector<int>, int> numbers_;
};

/// Fast refusal of what would take hours: the colour basis grows as the factorial of this count.
void check_colour_size(const Model& model, const Definition& definition, const std::vector<int>& particles) {
  constexpr int max_colour_lines = 8;
  int ends = 0;
  for (const int particle : particles) {
    const int colour = std::abs(model.particles[particle].colour);
    if (colour > 1) ends += colour == 3 ? 1 : 2;
  }
  if (ends > 2 * max_colour_lines) {
    throw InputError("process '{}' has {} gluons and quark pairs, and the limit is {}", definition.text,
                     ends / 2, max_colour_lines);
  }
}

}  // namespace

std::vector<Group> group_subprocesses(const Model& model, const Definition& definition) {
  refuse_unfinished(definition);
  std::map<std::vector<int>, std::vector<Subprocess>> by_particles;
  for (Subprocess& subprocess : assignments(model, definition)) {
    check_colour_size(model, definition, subprocess.particles);
    by_particles[subprocess.particles].push_back(std::move(subprocess));
  }

  const RecursionBuilder builder(model);
  std::vector<OrderLimit> limits = definition.selection.limits;
  if (!definition.names_orders && definition.initial.size() == 2) {
    // One limit for all subprocesses: those that start at a higher order drop out.
    int lowest = INT_MAX;
    std::erase_if(by_particles, [&](const auto& entry) {
      const auto order = builder.lowest_weighted_order(legs_of(entry.first, definition));
      lowest = std::min(lowest, order.value_or(lowest));
      return !order || *order > lowest;
    });
    limits.push_back({OrderLimit::weighted, INT_MIN, lowest});
  }

  Fingerprints fingerprint(model);
  std::map<int, std::size_t> group_index;
  std::vector<Group> groups;
  for (const auto& [particles, members] : by_particles) {
    Recursion recursion = builder.build(legs_of(particles, definition), limits);
    if (recursion.closings.empty()) continue;
    const auto [index, is_new] = group_index.try_emplace(fingerprint(recursion), groups.size());
    const auto recipe = recursion.recipe;
    if (is_new) groups.push_back({std::move(recursion), {}, definition.number});
    for (const Subprocess& member : members)
      groups[index->second].members.emplace_back(member).recipe = recipe;
  }
  if (groups.empty()) refuse_without_diagrams(model, definition);
  return groups;
}

std::vector<Group> group_subprocesses(const Model& model, std::span<const Definition> definitions) {
  std::vector<Group> groups;
  for (const Definition& definition : definitions)
    std::ranges::move(group_subprocesses(model, definition), std::back_inserter(groups));
  return groups;
}

Recursion single_subprocess(const Model& model, const Definition& definition) {
  refuse_unfinished(definition);
  std::vector<int> particles;
  for (const auto* side : {&definition.initial, &definition.final}) {
    for (const std::vector<int>& label : *side) {
      if (label.size() > 1) {
        throw InputError(
            "process '{}': this command takes one subprocess; replace labels such as p and j by particles",
            definition.text);
      }
      particles.push_back(label.front());
    }
  }
  check_colour_size(model, definition, particles);
  const RecursionBuilder builder(model);
  const std::vector<Leg> legs = legs_of(particles, definition);
  std::vector<OrderLimit> limits = definition.selection.limits;
  if (!definition.names_orders && definition.initial.size() == 2)
    limits.push_back({OrderLimit::weighted, INT_MIN, builder.lowest_weighted_order(legs).value_or(-1)});
  Recursion recursion = builder.build(legs, limits);
  if (recursion.closings.empty()) refuse_without_diagrams(model, definition);
  return recursion;
}

double symmetry_factor(std::span<const Leg> legs) {
  std::map<int, int> counts;
  double factor = 1;
  for (const Leg& leg : legs) factor *= leg.incoming ? 1 : ++counts[leg.particle];
  return factor;
}

std::string describe(const Model& model, std::span<const Leg> legs) {
  std::string text;
  for (std::size_t i = 0; i < legs.size(); ++i) {
    if (i > 0) text += legs[i - 1].incoming && !legs[i].incoming ? " > " : " ";
    text += model.particles[legs[i].particle].name;
  }
  return text;
}

}  // namespace ampforge::process
