#include "generator/beams.hpp"

#include <cmath>

#include "core/error.hpp"

namespace ampforge::generator {
namespace {

constexpr int proton = 2212;

/// E + |p|, and E - |p| without cancellation.
std::pair<double, double> light_cone(const Beam& beam) {
  const double large = beam.energy + std::sqrt((beam.energy - beam.mass) * (beam.energy + beam.mass));
  return {large, beam.mass * beam.mass / large};
}

/// E + pz and E - pz of both beams together.
std::pair<double, double> light_cone(const Beams& beams) {
  if (beams.is_decay) return {beams.sides[0].mass, beams.sides[0].mass};
  const auto first = light_cone(beams.sides[0]);
  const auto second = light_cone(beams.sides[1]);
  return {first.first + second.second, first.second + second.first};
}

}  // namespace

bool is_parton(int pdg) { return std::abs(pdg) <= 6 || pdg == 21 || pdg == 22; }

int code_in_proton(const model::Model& model, const Beam& hadron, int particle) {
  return model.particles[hadron.pdg > 0 ? particle : model.particles[particle].anti].pdg;
}

double Beams::energy() const { return std::sqrt(light_cone(*this).first * light_cone(*this).second); }

double Beams::boost() const { return std::sqrt(light_cone(*this).first / light_cone(*this).second); }

Beams make_beams(const model::Model& model, const process::Definition& definition, const Settings& settings) {
  Beams beams{.is_decay = definition.initial.size() == 1};
  for (std::size_t side = 0; side < definition.initial.size(); ++side) {
    const std::vector<int>& label = definition.initial[side];
    const int lpp = side == 0 ? settings.lpp1 : settings.lpp2;
    const double energy = side == 0 ? settings.ebeam1 : settings.ebeam2;
    const double polarisation =
        beams.is_decay ? 0 : (side == 0 ? settings.polbeam1 : settings.polbeam2) / 100;
    const bool fixed_scale = side == 0 ? settings.fixed_fac_scale1 : settings.fixed_fac_scale2;
    if (lpp != 0) {
      for (const int particle : label) {
        if (is_parton(model.particles[particle].pdg)) continue;
        throw InputError("beam {0} is a hadron, which holds no {1}; set lpp{0}=0 for a beam of {1}", side + 1,
                         model.particles[particle].name);
      }
      beams.sides[side] = {lpp * proton, energy, 0, true, 0, fixed_scale};
      continue;
    }
    if (label.size() > 1) {
      throw InputError(
          "process '{}': incoming particle {} comes from no hadron, so it must be one particle, not a label",
          definition.text, side + 1);
    }
    const model::Particle& particle = model.particles[label[0]];
    const double mass = model.mass(particle);
    if (!beams.is_decay && energy < mass) {
      throw InputError("ebeam{} = {} GeV is less than the mass of {}; raise it", side + 1, energy,
                       particle.name);
    }
    if (polarisation != 0 && particle.spin != 2 && (particle.spin == 1 || mass > 0)) {
      throw InputError(
          "polbeam{} needs a particle with two helicities, which {} is not; choose its helicity in the "
          "process, as in {}{{0}}",
          side + 1, particle.name, particle.name);
    }
    beams.sides[side] = {particle.pdg, beams.is_decay ? mass : energy, mass, false, polarisation,
                         fixed_scale};
  }
  return beams;
}

}  // namespace ampforge::generator
