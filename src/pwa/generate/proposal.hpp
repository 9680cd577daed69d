#pragma once

#include "pwa/generate/decay_channels.hpp"
#include "pwa/generate/settings.hpp"
#include "sampling/adaptive_sampler.hpp"

namespace ampforge::pwa {

/// Proposes events. With their weights they follow the flux, the shape in the mass of X, the slope in t and,
/// at each mass, phase space.
class Proposal {
 public:
  struct Trial {
    std::vector<FourVector> momenta;  ///< In the laboratory, in reaction order.
    Real weight;
    std::vector<Real> cells;  ///< For the sampler.
  };

  Proposal(Production production, std::span<const std::vector<Resonance>> resonances);

  [[nodiscard]] sampling::AdaptiveSampler& sampler() { return sampler_; }
  [[nodiscard]] std::span<const double> table() const { return table_; }

  /// `own` holds `table()`, and `grids` the sampler's table.
  [[nodiscard]] Trial draw(const graph::Table& own, const graph::Table& grids,
                           sampling::RandomStream& random) const;

 private:
  [[nodiscard]] Real draw_energy(const graph::Table& table, const Real& uniform) const;
  [[nodiscard]] Real mass_shape(const graph::Table& table, const Real& mass) const;

  Production production_;
  DecayChannels channels_;
  sampling::AdaptiveSampler sampler_;
  /// The flux's alias table and its bin edges, then the volume of phase space.
  std::vector<double> table_;
};

}  // namespace ampforge::pwa
