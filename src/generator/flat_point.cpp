#include "generator/flat_point.hpp"

#include <array>
#include <cmath>

#include "core/error.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::generator {

kinematics::PhaseSpacePoint flat_point(const model::Model& model, std::span<const process::Leg> legs,
                                       double energy, std::span<const graph::Real> uniform) {
  std::vector<graph::Real> masses;
  std::array<double, 2> mass_sums{};  // Of the final and of the incoming particles.
  for (const process::Leg& leg : legs) {
    masses.emplace_back(model.mass(leg.particle));
    mass_sums[leg.incoming ? 1 : 0] += model.mass(leg.particle);
  }
  const bool is_decay = !legs[1].incoming;
  const std::span finals = std::span(masses).subspan(is_decay ? 1 : 2);
  if (is_decay) energy = mass_sums[1];
  if (finals.size() < 2 || !std::isfinite(energy) || energy <= mass_sums[0] || energy < mass_sums[1]) {
    throw InputError(
        "process '{}' has no phase space at {} GeV; it needs two final particles, and an energy above the "
        "masses",
        describe(model, legs), energy);
  }
  std::vector<kinematics::FourVector> beams{{energy, 0, 0, 0}};
  if (!is_decay) {
    const graph::Real p = kinematics::breakup_momentum(energy, masses[0], masses[1]);
    beams = {{sqrt(square(p) + square(masses[0])), 0, 0, p}, {sqrt(square(p) + square(masses[1])), 0, 0, -p}};
  }
  kinematics::PhaseSpacePoint point = kinematics::rambo(energy, finals, uniform);
  point.momenta.insert(point.momenta.begin(), beams.begin(), beams.end());
  return point;
}

}  // namespace ampforge::generator
