#include "generator/lund_cut.hpp"

#include <algorithm>
#include <cmath>

#include "kinematics/observables.hpp"

namespace ampforge::generator {
namespace {

using graph::Mask;
using graph::Real;
using kinematics::FourVector;

/// Squared, of an emission that no shower can make.
constexpr double impossible_pt = 1e30;

/// pT^2 = (1 - z) Q^2 of an emission from a beam's parton.
Real initial_state_pt(const FourVector& radiator, const FourVector& emitted, const FourVector& recoiler,
                      bool bottom) {
  const Real virtuality = -mass_squared(radiator - emitted);
  const Real z = mass_squared(radiator + recoiler - emitted) / mass_squared(radiator + recoiler);
  Real pt = (1 - z) * virtuality;
  // Pythia's threshold region for bottom quarks.
  constexpr double mass_squared = 4.7 * 4.7;
  if (bottom) pt = select(pt <= 4 * mass_squared * mass_squared, (1 - z) * (virtuality + mass_squared), pt);
  return select((virtuality >= 0) & (z >= 0) & (z <= 1), pt, impossible_pt);
}

/// pT^2 = z (1 - z) (Q^2 - m^2) of a final parton that splits.
Real final_state_pt(const FourVector& radiator, double radiator_mass, const FourVector& emitted,
                    double emitted_mass, FourVector recoiler, bool recoils_on_beam) {
  const double kept = radiator_mass * radiator_mass;
  const double shed = emitted_mass * emitted_mass;
  const Real q2 = mass_squared(radiator + emitted);
  const Real virtuality = q2 - (kept == shed ? 0 : kept);
  Real rescaling = 1;
  if (recoils_on_beam) {
    const Real share = virtuality / (mass_squared(radiator + emitted + recoiler) - q2 - virtuality);
    rescaling = (1 - share) / (1 + share);
    recoiler = rescaling * recoiler;
  }
  const FourVector dipole = radiator + emitted + recoiler;
  const Real x1 = 2 * dot(dipole, radiator) / mass_squared(dipole);
  const Real x2 = 2 * dot(dipole, recoiler) / mass_squared(dipole);
  const Real root = sqrt(square(q2 - kept - shed) - 4 * kept * shed);
  const Real z = (x1 / (2 - x2) - (q2 - root - shed + kept) / (2 * q2)) * q2 / root;
  const auto is_fraction = [](const Real& x) { return (x >= 0) & (x <= 1); };
  return select((rescaling >= 0) & is_fraction(x1) & is_fraction(x2) & is_fraction(z),
                z * (1 - z) * virtuality, impossible_pt);
}

}  // namespace

unsigned merging_partons(const Settings& settings, const std::vector<FinalParticle>& particles) {
  unsigned partons = 0;
  for (unsigned i = 0; i < particles.size(); ++i) {
    if (std::ranges::count(settings.pdgs_for_merging_cut, std::abs(particles[i].pdg)) > 0 &&
        (settings.cut_decays || !particles[i].from_decay))
      partons |= 1U << i;
  }
  const Kinds kinds(particles, settings.maxjetflavor);
  return ((partons & kinds.jets) | kinds.b_quarks) != 0 ? partons : 0;
}

LundCut::LundCut(const Settings& settings, const std::vector<FinalParticle>& particles)
    : least_(settings.ptlund), hadronic_(settings.has_hadron_beam()) {
  if (least_ <= 0) return;
  const unsigned partons = merging_partons(settings, particles);
  const Kinds kinds(particles, settings.maxjetflavor);
  is_pair_ = particles.size() == 2 && (partons & (kinds.jets | kinds.b_quarks)) == kinds.all;
  for (const int i : members_of(partons))
    partons_.push_back(
        {i, std::abs(particles[i].mass), std::abs(particles[i].pdg) < 30, std::abs(particles[i].pdg) == 5});
}

Mask LundCut::pass(std::span<const FourVector> final_momenta) const {
  const std::span p = final_momenta;
  if (is_pair_) return hadronic_ ? pt_squared(p[0]) >= least_ * least_ : true;
  const FourVector total = summed(p, (1U << p.size()) - 1);
  const Real forward = (total.e + total.z) / 2;
  const Real backward = (total.e - total.z) / 2;
  const std::array<FourVector, 2> beams{{{forward, 0, 0, forward}, {backward, 0, 0, -backward}}};
  Mask all = true;
  const auto require = [&](const Real& pt_squared) { all &= pt_squared >= least_ * least_; };
  for (const Parton& emitted : partons_) {
    if (!emitted.emitted) continue;
    for (int side = 0; hadronic_ && side < 2; ++side)
      require(initial_state_pt(beams.at(side), p[emitted.index], beams.at(1 - side), emitted.bottom));
    for (const Parton& radiator : partons_) {
      if (radiator == emitted) continue;
      const auto split = [&](const FourVector& recoiler, bool beam) {
        require(
            final_state_pt(p[radiator.index], radiator.mass, p[emitted.index], emitted.mass, recoiler, beam));
      };
      for (const Parton& recoiler : partons_) {
        if (recoiler != emitted && recoiler != radiator) split(p[recoiler.index], false);
      }
      for (int side = 0; hadronic_ && side < 2; ++side) split(beams.at(side), true);
    }
  }
  return all;
}

}  // namespace ampforge::generator
