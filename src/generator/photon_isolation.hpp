#pragma once

#include <span>

#include "generator/final_state.hpp"
#include "generator/settings.hpp"
#include "kinematics/four_vector.hpp"

namespace ampforge::generator {

/// Smooth-cone isolation: the pT allowed within a distance of a photon falls to zero with that distance.
/// Source: S. Frixione, hep-ph/9801442.
class PhotonIsolation {
 public:
  PhotonIsolation(const Settings& settings, const std::vector<FinalParticle>& particles);

  [[nodiscard]] graph::Mask pass(std::span<const kinematics::FourVector> final_momenta) const;

  bool operator==(const PhotonIsolation&) const = default;

 private:
  [[nodiscard]] graph::Mask is_isolated(std::span<const kinematics::FourVector> momenta, int photon,
                                        unsigned others) const;

  double radius_, exponent_, share_;
  unsigned photons_ = 0, jets_ = 0, electromagnetic_ = 0;  ///< All empty if isolation is off.
};

}  // namespace ampforge::generator
