#pragma once

#include <array>
#include <span>

#include "generator/cuts.hpp"

namespace ampforge::generator {

/// The renormalisation scale and each beam's factorisation scale [GeV]. Fixed ones are literals.
struct Scales {
  graph::Real mu_r;
  std::array<graph::Real, 2> mu_f;
};

/// Choice -1 gives sqrt(shat), for the clustering to replace. `custom` is `custom_scale`, if there is one.
[[nodiscard]] Scales event_scales(const Settings& settings,
                                  std::span<const kinematics::FourVector> laboratory_final_momenta,
                                  std::span<const double> masses,
                                  const std::optional<Expression>& custom = {});

/// Literals that enclose the scales of every event that passes the cuts.
struct ScaleBounds {
  Scales lowest, highest;
};

[[nodiscard]] ScaleBounds scale_bounds(const Settings& settings, const Cuts& cuts, double max_sqrt_shat);

}  // namespace ampforge::generator
