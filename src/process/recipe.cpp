#include "process/recipe.hpp"

#include <fmt/core.h>

#include "process/polarisation.hpp"
#include "process/subprocesses.hpp"

// NOLINTBEGIN(misc-no-recursion): decays nest, to a bounded depth.
namespace ampforge::process {

std::vector<Leg> stable_legs(const Recipe& recipe) {
  std::vector<Leg> legs;
  for (std::size_t i = 0; i < recipe.legs.size(); ++i) {
    if (!recipe.decays[i]) {
      legs.push_back(recipe.legs[i]);
      continue;
    }
    const std::vector<Leg> products = stable_legs(*recipe.decays[i]);
    legs.insert(legs.end(), products.begin() + 1, products.end());
  }
  return legs;
}

std::string describe(const model::Model& model, std::span<const Leg> legs) {
  std::string text;
  for (std::size_t i = 0; i < legs.size(); ++i) {
    if (i > 0) text += legs[i - 1].incoming && !legs[i].incoming ? " > " : " ";
    const model::Particle& particle = model.particles[legs[i].particle];
    text += particle.name + describe_polarisation(legs[i].helicities, particle.spin);
  }
  return text;
}

std::string describe(const model::Model& model, const Recipe& recipe) {
  std::string text = describe(model, recipe.legs);
  for (const SharedRecipe& decay : recipe.decays) {
    if (!decay) continue;
    const std::string own = describe(model, *decay);
    text += own.find(", ") == std::string::npos ? ", " + own : fmt::format(", ({})", own);
  }
  return text;
}

}  // namespace ampforge::process
// NOLINTEND(misc-no-recursion)
