#include "process/decay_choices.hpp"

#include <algorithm>
#include <set>

namespace ampforge::process {
namespace {

using Decays = std::vector<const Expanded*>;

/// The product of n! over each set of n equal values.
template <class Value>
double permutations_of_equals(const std::vector<Value>& values) {
  double factor = 1;
  for (auto value = values.begin(); value != values.end(); ++value)
    factor *= static_cast<double>(std::count(values.begin(), value + 1, *value));
  return factor;
}

Decays decays_of(int particle, std::span<const std::vector<Expanded>> written) {
  Decays found;
  for (const std::vector<Expanded>& decays : written) {
    for (const Expanded& decay : decays) {
      if (parent_of(decay) == particle) found.push_back(&decay);
    }
  }
  return found;
}

/// The decays of each of the `decaying` particles that is `particle`, if each can be given one written decay.
std::vector<Decays> decays_in_turn(int particle, const std::vector<int>& decaying,
                                   std::span<const std::vector<Expanded>> written) {
  if (decaying.size() != written.size()) return {};
  bool in_order = true;
  std::vector<int> sole_parents;
  for (std::size_t i = 0; i < written.size(); ++i) {
    in_order = in_order && !decays_of(decaying[i], written.subspan(i, 1)).empty();
    if (written[i].size() == 1) sole_parents.push_back(parent_of(written[i][0]));
  }
  if (!in_order && !std::ranges::is_permutation(sole_parents, decaying)) return {};
  std::vector<Decays> own;
  for (std::size_t i = 0; i < written.size(); ++i) {
    if ((in_order ? decaying[i] : sole_parents[i]) == particle)
      own.push_back(decays_of(particle, written.subspan(i, 1)));
  }
  return own;
}

/// One of the options for each leg. Choices that differ only by an exchange of equal legs come once.
std::vector<Decays> distinct_choices(const std::vector<Decays>& options,
                                     const std::vector<Polarisation>& helicities) {
  std::vector<Decays> choices(1);
  for (const Decays& own : options) {
    std::set<std::multiset<std::pair<int, Polarisation>>> seen;
    std::vector<Decays> longer;
    for (const Decays& choice : choices) {
      for (const Expanded* decay : own) {
        std::multiset<std::pair<int, Polarisation>> key{{decay->identity, helicities[choice.size()]}};
        for (std::size_t i = 0; i < choice.size(); ++i) key.emplace(choice[i]->identity, helicities[i]);
        if (seen.insert(std::move(key)).second) longer.emplace_back(choice).push_back(decay);
      }
      check_subprocess_count(longer.size());
    }
    choices = std::move(longer);
  }
  return choices;
}

/// Equal decays are identical particles. Polarisations tell them apart only if all decay alike, through one
/// shared list.
double symmetry_of(const Decays& decays, const std::vector<Polarisation>& helicities, bool in_turn) {
  std::vector<int> contents;
  double factor = 1;
  for (const Expanded* decay : decays) {
    contents.push_back(decay->content);
    factor *= decay->recipe->symmetry_factor;
  }
  const bool alike = std::ranges::count(contents, contents[0]) == std::ssize(contents);
  return factor * (alike && !in_turn ? permutations_of_equals(helicities) : permutations_of_equals(contents));
}

}  // namespace

std::vector<DecayChoice> decay_choices(std::span<const Leg> legs,
                                       std::span<const std::vector<Expanded>> written) {
  std::vector<int> decaying;
  std::vector<Leg> stable;
  for (const Leg& leg : legs) {
    if (leg.incoming) continue;
    if (!decays_of(leg.particle, written).empty()) {
      decaying.push_back(leg.particle);
    } else {
      // In a decay chain MadGraph takes stable particles for identical whatever their polarisations.
      stable.push_back(written.empty() ? leg : Leg{leg.particle});
    }
  }

  std::vector<DecayChoice> choices{{Decays(legs.size()), permutations_of_equals(stable)}};
  for (auto particle = decaying.begin(); particle != decaying.end(); ++particle) {
    if (std::find(decaying.begin(), particle, *particle) != particle) continue;
    std::vector<std::size_t> places;
    std::vector<Polarisation> helicities;
    for (std::size_t i = 0; i < legs.size(); ++i) {
      if (legs[i].incoming || legs[i].particle != *particle) continue;
      places.push_back(i);
      helicities.push_back(legs[i].helicities);
    }
    std::vector<Decays> options = decays_in_turn(*particle, decaying, written);
    const bool in_turn = !options.empty();
    if (!in_turn) options.assign(places.size(), decays_of(*particle, written));

    const std::vector<Decays> own = distinct_choices(options, helicities);
    check_subprocess_count(choices.size() * own.size());
    for (const DecayChoice& earlier : std::exchange(choices, {})) {
      for (const Decays& decays : own) {
        DecayChoice& choice = choices.emplace_back(earlier);
        for (std::size_t i = 0; i < places.size(); ++i) choice.decays[places[i]] = decays[i];
        choice.symmetry_factor *= symmetry_of(decays, helicities, in_turn);
      }
    }
  }
  return choices;
}

}  // namespace ampforge::process
