#include "generator/soft_divergence.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "kinematics/rambo.hpp"
#include "sampling/random.hpp"

namespace ampforge::generator {
namespace {

using graph::Real;

/// Whether any of some RAMBO points passes the cuts with next to no energy in one final particle.
bool passes_when_soft(int soft, const Cuts& cuts, const Beams& beams) {
  constexpr int probes = 1000;
  constexpr double tiny = 1e-9;  // Of the beams' energy.
  const std::vector<Real> masses(cuts.masses().begin(), cuts.masses().end());
  const double threshold = std::accumulate(cuts.masses().begin(), cuts.masses().end(), tiny * beams.energy());
  // The rest of a pair is at threshold. More particles may have any energy.
  const double lowest = masses.size() == 2 ? threshold : std::max(threshold, 1e-3 * beams.energy());
  for (int probe = 0; probe < probes; ++probe) {
    sampling::RandomStream random(0, 0, probe);
    const Real root_tau =
        beams.hadrons() == 0 ? 1 : pow(Real{lowest / beams.energy()}, masses.size() == 2 ? 1 : random());
    const Real shift = pow(root_tau, beams.hadrons() == 2    ? 2 * random() - 1
                                     : beams.sides[0].hadron ? 1
                                                             : -1);

    std::vector<Real> uniform(4 * masses.size());
    for (Real& number : uniform) number = random();
    uniform[4 * soft + 2] = uniform[4 * soft + 3] = 1 - tiny;  // RAMBO's energies are their logarithms.
    std::vector<kinematics::FourVector> momenta =
        kinematics::rambo(root_tau * beams.energy(), masses, uniform).momenta;
    if (!(momenta[soft].e < 100 * tiny * beams.energy()).literal) continue;
    for (kinematics::FourVector& p : momenta) p = boost_along_z(p, shift * beams.boost());
    if (cuts.pass(momenta).literal) return true;
  }
  return false;
}

}  // namespace

std::optional<Pole> soft_divergence(const model::Model& model, const process::Recursion& recursion,
                                    const Channels& channels, const Cuts& cuts, const Beams& beams) {
  const std::span masses = cuts.masses();
  const unsigned all = (1U << masses.size()) - 1;
  const auto incoming_mass = [&](int leg) { return model.mass(recursion.legs[leg].particle); };
  const bool massless_pair = masses.size() == 2 && masses[0] + masses[1] == 0;
  for (int soft = 0; soft < std::ssize(masses); ++soft) {
    const bool vector = model.particles[recursion.legs[recursion.incoming() + soft].particle].spin == 3;
    if (cuts.min_energy(soft) > 0 || !(vector || massless_pair)) continue;
    // The propagator of an external particle that emits it.
    const auto emits = [&, own = 1U << soft](const Pole& pole) {
      if (pole.width > 0) return false;
      if (pole.t_channel) {
        return (pole.finals == own && pole.mass == incoming_mass(0)) ||
               (pole.finals == (all ^ own) && pole.mass == incoming_mass(1));
      }
      return std::popcount(pole.finals) == 2 && (pole.finals & own) != 0 &&
             pole.mass == masses[std::countr_zero(pole.finals ^ own)];
    };
    const auto pole = std::ranges::find_if(channels.poles, emits);
    if (pole != channels.poles.end() && passes_when_soft(soft, cuts, beams)) return *pole;
  }
  return std::nullopt;
}

}  // namespace ampforge::generator
