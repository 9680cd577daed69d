#include "process/labels.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "core/error.hpp"
#include "core/text.hpp"
#include "process/tokens.hpp"

namespace ampforge::process {
namespace {

constexpr std::size_t most_alternatives = 1000;

/// MadGraph's order, which decides the order of the final particles in a subprocess.
void sort_members(const model::Model& model, std::vector<int>& codes) {
  std::ranges::stable_sort(codes, {}, [&](int pdg) {
    const model::Particle& particle = model.particles[particle_with_code(model, pdg).value_or(0)];
    return std::tuple(particle.mass != model::no_parameter, -std::abs(particle.colour),
                      particle.spin % 2 == 0, pdg < 0);
  });
}

bool fits(const model::Model& model, const std::string& label, const Alternatives& alternatives) {
  return !model.find_particle(label) && std::ranges::all_of(alternatives, [&](const std::vector<int>& codes) {
    return std::ranges::all_of(codes, [&](int pdg) { return particle_with_code(model, pdg).has_value(); });
  });
}

}  // namespace

std::optional<int> particle_with_code(const model::Model& model, int pdg) {
  const auto found = std::ranges::find(model.particles, pdg, &model::Particle::pdg);
  return found == model.particles.end() ? std::nullopt : std::optional<int>(found - model.particles.begin());
}

void Labels::change_model(const model::Model& model) {
  std::erase_if(entries_, [&](const auto& entry) { return !fits(model, entry.first, entry.second); });
  entries_.erase("all");
  const std::vector<int> partons{21, 2, 4, 1, 3, -2, -4, -1, -3};
  std::map<std::string, std::vector<int>> defaults{{"p", partons},       {"j", partons},
                                                   {"l+", {-11, -13}},   {"l-", {11, 13}},
                                                   {"vl", {12, 14, 16}}, {"vl~", {-12, -14, -16}}};
  for (const model::Particle& particle : model.particles) defaults["all"].push_back(particle.pdg);
  for (auto& [label, codes] : defaults) {
    std::erase_if(codes, [&](int pdg) { return !particle_with_code(model, pdg); });
    sort_members(model, codes);
    if (!codes.empty() && !model.find_particle(label)) entries_.try_emplace(label, Alternatives{codes});
  }

  const auto b = particle_with_code(model, 5);
  const bool has_photons = std::ranges::any_of(
      model.orders, [](const model::CouplingOrder& order) { return order.name == "QED" && order.has_loops; });
  for (const char* label : {"p", "j"}) {
    if (!b || !entries_.contains(label)) continue;
    std::vector<int>& codes = entries_[label].front();
    std::erase_if(codes, [](int pdg) { return std::abs(pdg) == 5 || pdg == 22; });
    if (has_photons && particle_with_code(model, 22)) codes.push_back(22);
    if (model.particles[*b].mass == model::no_parameter) codes.insert(codes.end(), {5, -5});
    sort_members(model, codes);
  }
}

std::string Labels::define(const model::Model& model, std::string_view text) try {
  std::vector<std::string> words = tokenise(text);
  if (words.size() > 1 && words[1] == "=") words.erase(words.begin() + 1);
  if (words.size() < 2 || words[0].find_first_of(",()/|$@<=>!{") != std::string::npos)
    throw InputError("write it like \"define q = u d u~ d~\"");
  if (model.find_particle(words[0])) throw InputError("'{}' is a particle; choose another label", words[0]);

  const auto slash = std::find(words.begin(), words.end(), "/");
  Alternatives members = resolve(model, {words.begin() + 1, slash});
  if (slash != words.end()) {
    const Alternatives removed = resolve(model, {slash + 1, words.end()});
    if (members.size() > 1 || removed.size() > 1) throw InputError("'/' and '|' cannot be combined");
    for (const int pdg : removed[0]) std::erase(members[0], pdg);
  }
  if (members[0].empty()) throw InputError("no particle is left in '{}'", words[0]);
  if (members.size() == 1) sort_members(model, members[0]);
  entries_[words[0]] = std::move(members);
  return words[0];
} catch (const InputError& error) {
  throw InputError("define {}: {}", trim(text), error.what());
}

Alternatives Labels::resolve(const model::Model& model, std::span<const std::string> words) const {
  Alternatives all;
  for (auto word = words.begin();; ++word) {
    if (word == words.end() || *word == "|")
      throw InputError("a particle is missing beside '|', '/', '$' or '>'");
    Alternatives own(1);
    for (; word != words.end() && *word != "|"; ++word) {
      Alternatives longer;
      for (const std::vector<int>& more : resolve_word(model, *word)) {
        for (std::vector<int> codes : own) {
          for (const int pdg : more) {
            if (std::ranges::find(codes, pdg) == codes.end()) codes.push_back(pdg);
          }
          longer.push_back(std::move(codes));
          if (all.size() + longer.size() > most_alternatives)
            throw InputError("'|' makes more than {} alternatives", most_alternatives);
        }
      }
      own = std::move(longer);
    }
    all.insert(all.end(), own.begin(), own.end());
    if (word == words.end()) return all;
  }
}

Alternatives Labels::resolve_word(const model::Model& model, const std::string& word) const {
  if (const auto particle = model.find_particle(word)) return {{model.particles[*particle].pdg}};
  if (const auto found = entries_.find(word); found != entries_.end()) return found->second;
  if (const auto pdg = parse_integer(word)) {
    if (particle_with_code(model, *pdg)) return {{*pdg}};
    throw InputError("the model {} has no particle with the PDG code {}", model.name, *pdg);
  }
  std::vector<std::string> names;
  for (const model::Particle& particle : model.particles) names.push_back(particle.name);
  for (const auto& entry : entries_) names.push_back(entry.first);
  std::string hint = suggestion(word, names);
  for (const std::string& first : names) {
    if (word.starts_with(first) && std::ranges::count(names, word.substr(first.size())) > 0)
      hint = fmt::format(" (did you mean '{} {}'?)", first, word.substr(first.size()));
  }
  throw InputError("the model {} has no particle '{}'{}", model.name, word, hint);
}

std::string Labels::describe(const model::Model& model, const std::string& label) const {
  std::string text = label + " =";
  for (const std::vector<int>& codes : entries_.at(label)) {
    if (text.back() != '=') text += " |";
    for (const int pdg : codes)
      text += " " + model.particles[particle_with_code(model, pdg).value_or(0)].name;
  }
  return text;
}

}  // namespace ampforge::process
