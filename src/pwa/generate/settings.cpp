#include "pwa/generate/settings.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::pwa {
namespace {

std::vector<Species> resolve_particles(const ProductionRequest& request, const Reaction& reaction) {
  const std::size_t count = reaction.particles.size() - 1;
  if (count < 2)
    throw InputError("{}: the reaction needs a beam, a recoil and at least one meson", reaction.place);
  if (!request.particles.empty() && request.particles.size() != count) {
    throw InputError("--particles has {} values; {} has {} particles after the beam",
                     request.particles.size(), reaction.name, count);
  }
  std::vector<Species> result{*find_species("gamma")};
  for (std::size_t i = 0; i < count; ++i) {
    const std::string& name = request.particles.empty() ? reaction.particles[i + 1] : request.particles[i];
    std::optional<Species> species = find_species(name);
    if (const std::optional<double> mass = parse_number(name);
        !request.particles.empty() && mass && *mass >= 0) {
      species = find_species(reaction.particles[i + 1]).value_or(Species{});
      species->mass = *mass;
    }
    if (!species) {
      throw InputError(
          "{}: the mass of '{}' is unknown; give a name or a mass for each particle after the beam, as in "
          "--particles p,pi+,0.5479",
          reaction.place, name);
    }
    result.push_back(*species);
  }
  return result;
}

BeamSettings resolve_beam(const ProductionRequest& request, const Configuration& configuration,
                          Warnings& warnings) {
  std::string file = request.beam_file;
  for (const Line& line : configuration.lines) {
    if (file.empty() && line.keyword == "define" && line.word(0).find("beamconfig") != std::string::npos)
      file = line.word(1);
  }
  BeamSettings beam = file.empty() ? BeamSettings{12, 9, 7.5, 9.5} : read_beam_file(file, warnings);
  beam.electron_energy = request.electron_energy.value_or(beam.electron_energy);
  beam.coherent_edge = request.coherent_edge.value_or(beam.coherent_edge);
  beam.low_energy = request.low_energy.value_or(beam.low_energy);
  beam.high_energy = request.high_energy.value_or(beam.high_energy);
  return beam;
}

}  // namespace

std::vector<double> Production::meson_masses() const {
  std::vector<double> masses;
  for (std::size_t i = 2; i < particles.size(); ++i) masses.push_back(particles[i].mass);
  return masses;
}

Production resolve_production(const ProductionRequest& request, const Configuration& configuration,
                              const Reaction& reaction, Warnings& warnings) {
  Production result{resolve_particles(request, reaction), *find_species("p"),
                    photon_flux(resolve_beam(request, configuration, warnings))};
  const std::span<Species> mesons = std::span(result.particles).subspan(2);
  const bool all_pions =
      std::ranges::all_of(mesons, [](const Species& s) { return s.pdg == 111 || std::abs(s.pdg) == 211; });
  const bool is_three_pi = all_pions && mesons.size() == 3;
  const bool is_five_pi = all_pions && mesons.size() == 5;
  const bool has_nucleon = result.particles[1].pdg == 2112 || result.particles[1].pdg == 2212;
  if (is_three_pi && has_nucleon && request.particles.empty() &&
      std::ranges::count(mesons, 0, &Species::charge) == 0) {
    // The masses of gen_3pi.
    result.target.mass = result.particles[1].mass = 0.938;
    for (Species& pion : mesons) pion.mass = 0.140;
  }

  const std::vector<double> masses = result.meson_masses();
  const double threshold = std::accumulate(masses.begin(), masses.end(), 0.0);
  const double target = result.target.mass;
  const double limit = std::sqrt(target * (target + 2 * result.flux.edges.back())) - result.particles[1].mass;
  const double low = request.low_mass.value_or(is_three_pi || is_five_pi ? 0.7 : threshold);
  const double high = request.high_mass.value_or(is_five_pi ? 3 : std::max(2.0, threshold + 1));
  result.low_mass = std::max(low, threshold);
  result.high_mass = std::min(high, limit);
  if (!(result.low_mass < result.high_mass) || (mesons.size() == 1 && low > threshold)) {
    throw InputError(
        "the masses from {} to {} GeV are out of reach: this final state and beam allow {:.4f} to {:.4f}",
        low, high, threshold, mesons.size() == 1 ? threshold : limit);
  }
  result.slope = request.slope.value_or(is_five_pi ? 6 : 7.5);
  result.low_t = request.low_t;
  result.high_t = request.high_t;
  if (!(result.slope >= 0)) throw InputError("the slope is {}; it cannot be negative", result.slope);
  if (!(request.low_t < request.high_t)) throw InputError("--tmin must lie below --tmax");
  result.is_raubold_lynch = request.mass_shape.empty() ? is_five_pi : request.mass_shape == "raubold-lynch";
  return result;
}

}  // namespace ampforge::pwa
