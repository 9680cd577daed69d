#include "process/subprocesses.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <tuple>

#include "core/error.hpp"
#include "process/expansion.hpp"
#include "process/fingerprints.hpp"

namespace ampforge::process {
namespace {

using model::Model;

/// An order of the legs that does not depend on flavour names, so that equal subprocesses look equal.
std::vector<int> standard_order(const Model& model, const Recipe& recipe) {
  const auto particle = [&](int leg) -> const model::Particle& {
    return model.particles[recipe.legs[leg].particle];
  };
  const auto kind = [&](int leg) {
    const model::Particle& own = particle(leg);
    return std::tuple(-own.spin, -own.colour, own.mass, -own.charge, own.pdg < 0);
  };
  const auto flavour = [&](int leg) { return std::abs(particle(leg).pdg); };
  std::vector<int> order(recipe.legs.size());
  std::iota(order.begin(), order.end(), 0);
  if (recipe.incoming() == 2 && kind(1) < kind(0)) std::swap(order[0], order[1]);
  const auto finals = order.begin() + recipe.incoming();
  std::ranges::stable_sort(finals, order.end(), {}, [&](int leg) {
    const auto beam = std::ranges::find(order.begin(), finals, flavour(leg), flavour);
    return std::tuple(kind(leg), beam - order.begin(), flavour(leg), recipe.legs[leg].helicities);
  });
  return order;
}

/// Puts subprocesses in the standard order, and tells which have the same matrix element. It works stage by
/// stage, since a few productions and decays make very many chains.
class Classifier {
 public:
  struct Classified {
    Subprocess subprocess;
    std::optional<int> kind;  ///< Empty if all diagrams of a stage have an idle vertex.
  };

  explicit Classifier(const DiagramSearch& search) : search_(search), fingerprints_(search.model()) {}

  // NOLINTNEXTLINE(misc-no-recursion): decays nest, to a bounded depth.
  Classified classify(const Recipe& written, bool is_decay) {
    std::vector<const Classified*> decays;
    std::vector<int> first_position{0};
    for (const SharedRecipe& decay : written.decays) {
      if (decay && !decays_.contains(decay)) decays_.emplace(decay, classify(*decay, true));
      decays.push_back(decay ? &decays_.at(decay) : nullptr);
      const std::size_t stable = decay ? decays.back()->subprocess.particles.size() - 1 : 1;
      first_position.push_back(first_position.back() + static_cast<int>(stable));
    }

    Recipe recipe{{}, written.selection, {}, written.overall, written.symmetry_factor};
    Subprocess result;
    std::vector<int> key{static_cast<int>(written.symmetry_factor)};
    bool vanishes = false;
    for (const int leg : standard_order(search_.model(), written)) {
      const int particle = recipe.legs.emplace_back(written.legs[leg]).particle;
      if (decays[leg] == nullptr) {
        recipe.decays.emplace_back();
        result.particles.push_back(particle);
        result.positions.push_back(first_position[leg]);
        key.push_back(-1);
        continue;
      }
      const Subprocess& decay = decays[leg]->subprocess;
      recipe.decays.push_back(decay.recipe);
      result.resonances.push_back(particle);
      result.resonances.insert(result.resonances.end(), decay.resonances.begin(), decay.resonances.end());
      for (std::size_t i = 1; i < decay.particles.size(); ++i) {
        result.particles.push_back(decay.particles[i]);
        result.positions.push_back(first_position[leg] + decay.positions[i] - 1);
      }
      vanishes = vanishes || !decays[leg]->kind;
      key.push_back(decays[leg]->kind.value_or(-1));
    }
    const std::optional<int> stage = stage_kind(recipe, is_decay);
    result.recipe = std::make_shared<Recipe>(std::move(recipe));
    if (vanishes || !stage) return {std::move(result), std::nullopt};
    key.push_back(*stage);
    return {std::move(result), fingerprints_.of(key)};
  }

 private:
  std::optional<int> stage_kind(const Recipe& recipe, bool is_decay) {
    std::vector<int> legs{static_cast<int>(is_decay), recipe.incoming()};
    for (const Leg& leg : recipe.legs)
      legs.insert(legs.end(), {leg.particle, fingerprints_.of(leg.helicities)});
    const auto [known, is_new] = stages_.try_emplace({recipe.selection, std::move(legs)});
    if (is_new) {
      const Recursion recursion = search_.stage(recipe.legs, *recipe.selection, {.at_first_leg = is_decay});
      if (!recursion.closings.empty()) known->second = fingerprints_.of(recursion);
    }
    return known->second;
  }

  const DiagramSearch& search_;
  Fingerprints fingerprints_;
  std::map<SharedRecipe, Classified> decays_;
  std::map<std::pair<std::shared_ptr<const Selection>, std::vector<int>>, std::optional<int>> stages_;
};

[[noreturn]] void refuse_without_amplitude(const Expander& expander, const Definition& definition,
                                           std::span<const Expanded> subprocesses) {
  const auto has_diagrams = [&](const Expanded& one) {
    return !expander.search().chain(one.recipe).closings.empty();
  };
  if (std::ranges::none_of(subprocesses, has_diagrams))
    refuse_without_diagrams(expander.search().model(), definition);
  throw InputError(
      "process '{}' vanishes: each of its diagrams has a coupling that is zero with this param card",
      definition.text);
}

std::vector<Group> groups_of(const DiagramSearch& search, std::span<const Expanded> subprocesses,
                             int number) {
  Classifier classifier(search);
  std::vector<Classifier::Classified> all;
  for (const Expanded& subprocess : subprocesses)
    all.push_back(classifier.classify(*subprocess.recipe, false));
  std::ranges::stable_sort(
      all, [](const auto& a, const auto& b) { return a.subprocess.particles < b.subprocess.particles; });

  std::map<int, std::size_t> group_index;
  std::vector<Group> groups;
  for (auto& [subprocess, kind] : all) {
    if (!kind) continue;
    const auto [index, is_new] = group_index.try_emplace(*kind, groups.size());
    if (is_new) groups.push_back({search.chain(subprocess.recipe), {}, number});
    groups[index->second].members.push_back(std::move(subprocess));
  }
  std::erase_if(groups, [](const Group& group) { return group.recursion.closings.empty(); });
  return groups;
}

}  // namespace

std::vector<Group> group_subprocesses(const Model& model, std::span<const Definition> definitions) {
  Expander expander(model);
  const DiagramSearch search(model, Vertices::active);
  std::set<std::pair<int, int>> seen;
  std::vector<Group> groups;
  std::vector<Expanded> subprocesses;
  for (const Definition& definition : definitions) {
    if (definition.initial.size() != definitions[0].initial.size()) {
      throw InputError("processes '{}' and '{}' mix a decay with a collision; generate them apart",
                       definitions[0].text, definition.text);
    }
    subprocesses = expander.expand(definition);
    for (const Expanded& subprocess : subprocesses) {
      if (seen.emplace(definition.number, subprocess.identity).second) continue;
      throw InputError("process '{}' repeats the subprocess '{}' of an earlier one", definition.text,
                       describe(model, *subprocess.recipe));
    }
    std::ranges::move(groups_of(search, subprocesses, definition.number), std::back_inserter(groups));
  }
  if (groups.empty() && !definitions.empty())
    refuse_without_amplitude(expander, definitions.back(), subprocesses);
  return groups;
}

std::vector<Group> group_subprocesses(const Model& model, const Definition& definition) {
  return group_subprocesses(model, {&definition, 1});
}

Recursion single_subprocess(const Model& model, const Definition& definition) {
  Expander expander(model);
  const std::vector<Expanded> subprocesses = expander.expand(definition);
  if (subprocesses.size() > 1) {
    throw InputError(
        "process '{}' has {} subprocesses, and this command takes one subprocess, such as '{}'; replace "
        "labels such "
        "as p and j by particles",
        definition.text, subprocesses.size(), describe(model, *subprocesses[0].recipe));
  }
  Recursion recursion = build_recursion(model, subprocesses[0].recipe);
  if (recursion.closings.empty()) refuse_without_amplitude(expander, definition, subprocesses);
  return recursion;
}

std::vector<std::vector<int>> member_currents(const Model& model, const Group& group) {
  const DiagramSearch search(model, Vertices::active);
  Fingerprints fingerprints(model);
  const std::vector<int> wanted = fingerprints.of_currents(group.recursion);
  std::vector<std::vector<int>> all;
  for (const Subprocess& member : group.members) {
    const Recursion own = search.chain(member.recipe);
    std::multimap<int, int> particles;
    for (std::size_t i = 0; const int kind : fingerprints.of_currents(own))
      particles.emplace(kind, own.currents[i++].particle);
    std::vector<int>& result = all.emplace_back();
    for (const int kind : wanted) {
      const auto found = particles.lower_bound(kind);
      AMPFORGE_EXPECT(found != particles.end() && found->first == kind);
      result.push_back(found->second);
      if (particles.count(kind) > 1) particles.erase(found);
    }
  }
  return all;
}

}  // namespace ampforge::process
