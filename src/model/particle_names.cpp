#include "model/particle_names.hpp"

#include <algorithm>
#include <map>

#include "core/text.hpp"

namespace ampforge::model {
namespace {

/// A name ending in a sign is a charged particle's; its antiparticle has the other sign. Others add '~'.
const std::map<int, std::string>& standard_names() {
  static const std::map<int, std::string> names{{1, "d"},    {2, "u"},   {3, "s"},   {4, "c"},    {5, "b"},
                                                {6, "t"},    {11, "e-"}, {12, "ve"}, {13, "mu-"}, {14, "vm"},
                                                {15, "ta-"}, {16, "vt"}, {21, "g"},  {22, "a"},   {23, "z"},
                                                {24, "w+"},  {25, "h"}};
  return names;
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
    const auto standard = standard_names().find(std::abs(particle.pdg));
    if (standard == standard_names().end()) continue;
    const std::string name = particle.pdg > 0 ? standard->second : conjugate_name(standard->second);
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
