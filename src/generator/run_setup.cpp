#include "generator/run_setup.hpp"

namespace ampforge::generator {
namespace {

void widen_decays(const model::Model& model, std::span<const process::Definition> processes,
                  double least_share, std::optional<model::Model>& widened) {
  for (const process::Definition& definition : processes) {
    for (const process::Definition& decay : definition.decays) {
      for (const int particle : decay.initial[0]) {
        const double least = least_share * model.mass(particle);
        if (model.width(particle) == 0 || model.width(particle) >= least) continue;
        if (!widened) widened = model;
        widened->parameters[model.particles[particle].width].value = least;
      }
    }
    widen_decays(model, definition.decays, least_share, widened);
  }
}

}  // namespace

std::optional<model::Model> with_resolvable_widths(const model::Model& model,
                                                   std::span<const process::Definition> processes,
                                                   const Settings& settings) {
  std::optional<model::Model> widened;
  widen_decays(model, processes, settings.small_width_treatment, widened);
  return widened;
}

}  // namespace ampforge::generator
