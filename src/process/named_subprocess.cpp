#include "process/named_subprocess.hpp"

#include "core/error.hpp"
#include "process/tokens.hpp"

namespace ampforge::process {
namespace {

std::vector<Leg> read_legs(const model::Model& model, std::string_view text) {
  const Labels labels(model);
  std::vector<Leg> legs;
  bool incoming = true;
  for (const std::string& word : tokenise(text)) {
    if (word == ">") {
      incoming = false;
      continue;
    }
    const std::vector<int> codes = labels.resolve(model, {&word, 1}).front();
    if (codes.size() > 1) throw InputError("'{}' is a label, not a particle", word);
    legs.push_back({particle_with_code(model, codes[0]).value_or(0), incoming});
  }
  return legs;
}

/// Where each of the `written` legs stands among the `named` ones. Equal particles keep their order.
std::optional<std::vector<int>> places_among(std::span<const Leg> written, std::vector<Leg> named) {
  if (written.size() != named.size()) return std::nullopt;
  std::vector<int> places;
  for (const Leg& leg : written) {
    const auto found = std::ranges::find(named, Leg{leg.particle, leg.incoming});
    if (found == named.end() || (leg.incoming && found - named.begin() != std::ssize(places)))
      return std::nullopt;
    places.push_back(static_cast<int>(found - named.begin()));
    found->particle = -1;
  }
  return places;
}

}  // namespace

std::vector<Leg> written_legs(const Group& group, const Subprocess& member) {
  std::vector<Leg> legs(member.particles.size());
  for (std::size_t i = 0; i < legs.size(); ++i)
    legs[member.positions[i]] = {member.particles[i], group.recursion.legs[i].incoming};
  return legs;
}

NamedSubprocess find_subprocess(const model::Model& model, std::span<const Group> groups,
                                std::string_view text) try {
  NamedSubprocess named{read_legs(model, text)};
  for (const Group& group : groups) {
    for (const Subprocess& member : group.members) {
      const auto places = places_among(written_legs(group, member), named.legs);
      if (!places) continue;
      NamedSubprocess::Term& term = named.terms.emplace_back(NamedSubprocess::Term{&group.recursion});
      for (const int position : member.positions) term.places.push_back((*places)[position]);
    }
  }
  if (named.terms.empty()) {
    throw InputError("the process lacks it, or it vanishes with this param card; name one such as '{}'",
                     describe(model, written_legs(groups[0], groups[0].members[0])));
  }
  return named;
} catch (const InputError& error) {
  throw InputError("subprocess '{}': {}", text, error.what());
}

}  // namespace ampforge::process
