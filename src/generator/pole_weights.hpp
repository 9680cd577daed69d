#pragma once

#include "generator/phase_space.hpp"

namespace ampforge::generator {

/// The propagators of one phase-space point.
class PoleWeights {
 public:
  PoleWeights(const Channels& channels, const Kinematics& point);

  /// The share of the integrand that is left to a sampled channel and its copies: the product of its
  /// propagators over the sum of those products. So each channel meets only the peaks that it was built for.
  /// Source: F. Maltoni and T. Stelzer, hep-ph/0208156; O. Mattelaer and K. Ostrolenk, arXiv:2102.00773.
  [[nodiscard]] graph::Real share(const graph::Real& channel) const;

  /// Of all channels' products, in units of shat.
  [[nodiscard]] const graph::Real& sum() const { return sum_; }

  /// One plus the index of a pole that the point lies on, or 0. Only a divergent integral has much weight
  /// there. Below their grid, parton densities hide the divergence, so `lowest_scale` [GeV] is then near
  /// enough.
  [[nodiscard]] graph::Real singular_pole(const graph::Mask& below_grid, double lowest_scale) const;

 private:
  const Channels& channels_;
  graph::Real shat_;
  std::vector<graph::Real> distances_;  ///< |q^2 - M^2 + i M Gamma| [GeV^2]
  std::vector<graph::Real> factors_;
  graph::Real sum_;
};

}  // namespace ampforge::generator
