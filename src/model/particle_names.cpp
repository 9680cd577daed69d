#include "model/particle_names.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "core/text.hpp"

namespace ampforge::model {
namespace {

std::optional<std::string> standard_name(int pdg) {
  // Each run names consecutive PDG codes.
  static constexpr std::array<std::pair<int, std::string_view>, 10> runs{{
      {1, "d u s c b t"},
      {11, "e- ve mu- vm ta- vt"},
      {21, "g a z w+"},
      {35, "h2 h3 h+"},
      {1'000'001, "dl ul sl cl b1 t1"},
      {1'000'011, "el- sve mul- svm ta1- svt"},
      {1'000'021, "go n1 n2 x1+ n3"},
      {1'000'035, "n4 . x2+"},
      {2'000'001, "dr ur sr cr b2 t2"},
      {2'000'011, "er- . mur- . ta2-"},
  }};
  for (const auto& [first, run] : runs) {
    const std::vector<std::string_view> names = split_words(run);
    const int place = pdg - first;
    if (place >= 0 && place < std::ssize(names) && names[place] != ".") return std::string(names[place]);
  }
  return std::nullopt;
}

std::string conjugate_name(std::string name) {
  if (!name.ends_with('+') && !name.ends_with('-')) return name + '~';
  name.back() = name.back() == '+' ? '-' : '+';
  return name;
}

}  // namespace

void apply_standard_names(std::vector<Particle>& particles) {
  std::map<std::string, int> uses;
  for (const Particle& particle : particles) ++uses[lowercase(particle.name)];
  for (Particle& particle : particles) {
    if (uses[lowercase(particle.name)] == 1) particle.name = lowercase(particle.name);
    const std::optional<std::string> standard = standard_name(std::abs(particle.pdg));
    if (!standard) continue;
    const std::string name = particle.pdg > 0 ? *standard : conjugate_name(*standard);
    if (!uses.contains(name)) particle.name = name;
  }
}

std::optional<int> Model::find_particle(std::string_view particle_name) const {
  auto found = std::ranges::find(particles, particle_name, &Particle::name);
  if (found == particles.end()) {
    found = std::ranges::find(particles, lowercase(particle_name),
                              [](const Particle& particle) { return lowercase(particle.name); });
  }
  if (found == particles.end()) return std::nullopt;
  return static_cast<int>(found - particles.begin());
}

}  // namespace ampforge::model
