#include "generator/beams.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace ampforge::generator {
namespace {

constexpr int proton = 2212;

bool is_parton(int pdg) { return std::abs(pdg) <= 6 || pdg == 21 || pdg == 22; }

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

double Beams::energy() const { return std::sqrt(light_cone(*this).first * light_cone(*this).second); }

double Beams::boost() const { return std::sqrt(light_cone(*this).first / light_cone(*this).second); }

void settle_defaults(const model::Model& model, const process::Definition& definition, Settings& settings) {
  const auto set_default = [&](std::string_view name, auto& setting, auto value) {
    if (!settings.was_given(name)) setting = value;
  };
  if (definition.initial.size() == 1) {
    settings.lpp1 = settings.lpp2 = 0;
    if (!settings.was_given("dynamical_scale_choice"))
      set_default("fixed_ren_scale", settings.fixed_ren_scale, true);
    set_default("scale", settings.scale,
                std::abs(model.value(model.particles[definition.initial[0][0]].mass)));
    for (const char* cut : {"ptj", "pta", "ptl", "drjj", "drll", "draa", "draj", "drjl", "dral"}) {
      if (!settings.was_given(cut)) assign_setting(cut, "0", "default", settings);
    }
    for (const char* cut : {"etaj", "etaa", "etal"}) {
      if (!settings.was_given(cut)) assign_setting(cut, "-1", "default", settings);
    }
    return;
  }
  const auto from_proton = [&](int side) {
    return std::ranges::any_of(definition.initial[side],
                               [&](int particle) { return is_parton(model.particles[particle].pdg); })
               ? 1
               : 0;
  };
  set_default("lpp1", settings.lpp1, from_proton(0));
  set_default("lpp2", settings.lpp2, from_proton(1));
  const bool partons = from_proton(0) + from_proton(1) > 0;
  const double lepton_energy = partons ? 1000 : 500;
  if (from_proton(0) == 0) set_default("ebeam1", settings.ebeam1, lepton_energy);
  if (from_proton(1) == 0) set_default("ebeam2", settings.ebeam2, lepton_energy);
}

Beams make_beams(const model::Model& model, const process::Definition& definition, const Settings& settings) {
  Beams beams{.is_decay = definition.initial.size() == 1};
  for (std::size_t side = 0; side < definition.initial.size(); ++side) {
    const std::vector<int>& label = definition.initial[side];
    const int lpp = side == 0 ? settings.lpp1 : settings.lpp2;
    const double energy = side == 0 ? settings.ebeam1 : settings.ebeam2;
    if (lpp != 0) {
      for (const int particle : label) {
        if (is_parton(model.particles[particle].pdg)) continue;
        throw InputError("beam {0} is a hadron, which holds no {1}; set lpp{0}=0 for a beam of {1}", side + 1,
                         model.particles[particle].name);
      }
      beams.sides[side] = {lpp * proton, energy, 0, true};
      continue;
    }
    if (label.size() > 1) {
      throw InputError(
          "process '{}': incoming particle {} comes from no hadron, so it must be one particle, not a label",
          definition.text, side + 1);
    }
    const model::Particle& particle = model.particles[label[0]];
    const double mass = std::abs(model.value(particle.mass));
    if (!beams.is_decay && energy < mass) {
      throw InputError("ebeam{} = {} GeV is less than the mass of {}; raise it", side + 1, energy,
                       particle.name);
    }
    beams.sides[side] = {particle.pdg, beams.is_decay ? mass : energy, mass};
  }
  return beams;
}

}  // namespace ampforge::generator
