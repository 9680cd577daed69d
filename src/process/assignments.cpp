#include "process/assignments.hpp"

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include "core/error.hpp"

namespace ampforge::process {
namespace {

constexpr std::int64_t prime = 2'147'483'647;
constexpr std::size_t most_subprocesses = 200'000;

/// A leg, unless its polarisation leaves this particle no state.
std::optional<Leg> polarised_leg(const model::Model& model, int particle, bool incoming,
                                 Polarisation helicities) {
  if (helicities.empty()) return Leg{particle, incoming};
  if (model.particles[particle].mass == model::no_parameter) std::erase(helicities, 0);
  return helicities.empty() ? std::nullopt : std::optional(Leg{particle, incoming, helicities});
}

/// Each set of final particles once, in the first order that the labels allow.
std::vector<std::vector<Leg>> final_states(const model::Model& model, const Definition& definition) {
  std::vector<std::vector<Leg>> states(1);
  for (std::size_t place = definition.initial.size(); const std::vector<int>& label : definition.final) {
    std::set<std::vector<std::pair<int, Polarisation>>> seen;
    std::vector<std::vector<Leg>> longer;
    for (const std::vector<Leg>& state : states) {
      for (const int particle : label) {
        const auto leg = polarised_leg(model, particle, false, definition.polarisations[place]);
        if (!leg) continue;
        std::vector<std::pair<int, Polarisation>> sorted{{particle, leg->helicities}};
        for (const Leg& earlier : state) sorted.emplace_back(earlier.particle, earlier.helicities);
        std::ranges::sort(sorted);
        if (seen.insert(std::move(sorted)).second) longer.emplace_back(state).push_back(*leg);
      }
      check_subprocess_count(longer.size());
    }
    states = std::move(longer);
    ++place;
  }
  return states;
}

std::vector<std::vector<Leg>> initial_states(const model::Model& model, const Definition& definition) {
  std::vector<std::vector<Leg>> states(1);
  for (std::size_t place = 0; place < definition.initial.size(); ++place) {
    std::vector<std::vector<Leg>> longer;
    for (const std::vector<Leg>& state : states) {
      for (const int particle : definition.initial[place]) {
        if (const auto leg = polarised_leg(model, particle, true, definition.polarisations[place]))
          longer.emplace_back(state).push_back(*leg);
      }
    }
    states = std::move(longer);
  }
  return states;
}

}  // namespace

ConservedNumber::ConservedNumber(const model::Model& model) {
  // Starts from one law for each particle. Each vertex uses up one law to repair the others that it breaks.
  const std::size_t count = model.particles.size();
  std::vector<std::vector<std::int64_t>> laws(count, std::vector<std::int64_t>(count));
  for (std::size_t i = 0; i < count; ++i) laws[i][i] = 1;
  const auto impose = [&](const std::vector<int>& particles) {
    const auto breach = [&](const std::vector<std::int64_t>& law) {
      std::int64_t sum = 0;
      for (const int particle : particles) sum += law[particle];
      return sum % prime;
    };
    const auto broken = std::ranges::find_if(laws, breach);
    if (broken == laws.end()) return;
    const std::vector<std::int64_t> used = std::move(*broken);
    laws.erase(broken);
    const std::int64_t scale = breach(used);
    for (std::vector<std::int64_t>& law : laws) {
      const std::int64_t own = breach(law);
      for (std::size_t i = 0; own != 0 && i < count; ++i)
        law[i] = (scale * law[i] + (prime - own) * used[i]) % prime;
    }
  };
  for (std::size_t i = 0; i < count; ++i) impose({static_cast<int>(i), model.particles[i].anti});
  for (const auto* vertices : {&model.vertices, &model.idle_vertices}) {
    for (const model::Vertex& vertex : *vertices) impose(vertex.particles);
  }

  numbers_.resize(count);
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): any generic mix will do.
  for (const std::vector<std::int64_t>& law : laws) {
    const auto weight = static_cast<std::int64_t>(random());
    for (std::size_t i = 0; i < count; ++i) numbers_[i] = (numbers_[i] + weight * law[i]) % prime;
  }
}

std::int64_t ConservedNumber::of(std::span<const Leg> legs) const {
  std::int64_t sum = 0;
  for (const Leg& leg : legs) sum += numbers_[leg.particle];
  return sum % prime;
}

std::vector<std::vector<Leg>> assignments(const model::Model& model, const Definition& definition,
                                          const ConservedNumber& conserved) {
  std::multimap<std::int64_t, std::vector<Leg>> finals;
  for (const std::vector<Leg>& state : final_states(model, definition))
    finals.emplace(conserved.of(state), state);

  const auto is_listed_quark = [&](const Leg& leg) {
    return std::ranges::any_of(definition.no_six_quarks, [&](int pdg) {
      return std::abs(pdg) == std::abs(model.particles[leg.particle].pdg);
    });
  };
  std::vector<std::vector<Leg>> all;
  for (const std::vector<Leg>& initial : initial_states(model, definition)) {
    for (auto [state, end] = finals.equal_range(conserved.of(initial)); state != end; ++state) {
      std::vector<Leg> legs = initial;
      legs.insert(legs.end(), state->second.begin(), state->second.end());
      if (std::ranges::count_if(legs, is_listed_quark) < 6) all.push_back(std::move(legs));
    }
    check_subprocess_count(all.size());
  }
  return all;
}

void check_subprocess_count(std::size_t count) {
  if (count > most_subprocesses)
    throw InputError("its labels stand for more than {} subprocesses; use fewer or narrower labels",
                     most_subprocesses);
}

std::vector<int> crossing_class(const model::Model& model, std::span<const Leg> legs) {
  std::vector<int> particles;
  for (const Leg& leg : legs)
    particles.push_back(leg.incoming ? model.particles[leg.particle].anti : leg.particle);
  std::ranges::sort(particles);
  return particles;
}

}  // namespace ampforge::process
