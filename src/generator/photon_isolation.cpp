#include "generator/photon_isolation.hpp"

#include <cmath>

#include "kinematics/observables.hpp"

namespace ampforge::generator {

using graph::Mask;
using graph::Real;

PhotonIsolation::PhotonIsolation(const Settings& settings, const std::vector<FinalParticle>& particles)
    : radius_(settings.r0gamma), exponent_(std::abs(settings.xn)), share_(settings.epsgamma) {
  const Kinds kinds(particles, settings.maxjetflavor);
  if (settings.ptgmin <= 0 || kinds.photons == 0) return;
  photons_ = kinds.photons;
  jets_ = kinds.jets;
  if (settings.isoem) electromagnetic_ = kinds.photons | kinds.leptons;
}

Mask PhotonIsolation::pass(std::span<const kinematics::FourVector> final_momenta) const {
  Mask all = true;
  for (const int photon : members_of(photons_)) {
    all &= is_isolated(final_momenta, photon, jets_) &
           is_isolated(final_momenta, photon, electromagnetic_ & ~(1U << photon));
  }
  return all;
}

Mask PhotonIsolation::is_isolated(std::span<const kinematics::FourVector> momenta, int photon,
                                  unsigned others) const {
  const auto distance = [&](int i) { return sqrt(delta_r_squared(momenta[photon], momenta[i])); };
  const auto pt = [&](int i) { return sqrt(pt_squared(momenta[i])); };
  Mask all = true;
  for (const int edge : members_of(others)) {
    Real inside = pt(edge);
    for (const int i : members_of(others ^ 1U << edge))
      inside += select(distance(i) < distance(edge), pt(i), 0);
    const Real depth = (1 - cos(distance(edge))) / (1 - std::cos(radius_));
    const Real profile = exponent_ == 1 ? depth : pow(depth, exponent_);
    all &= (distance(edge) > radius_) | (inside <= share_ * pt(photon) * profile);
  }
  return all;
}

}  // namespace ampforge::generator
