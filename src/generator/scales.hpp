#pragma once

#include <span>

#include "generator/cuts.hpp"

namespace ampforge::generator {

/// The renormalisation scale and each beam's factorisation scale [GeV]. Fixed ones are literals.
struct Scales {
  graph::Real mu_r, mu_f1, mu_f2;
};

/// Choice -1, which `check_settings` admits only without hadron beams or with fixed scales, gives sqrt(shat).
[[nodiscard]] Scales event_scales(const Settings& settings,
                                  std::span<const kinematics::FourVector> laboratory_final_momenta,
                                  std::span<const double> masses);

/// Literals that enclose the scales of every event that passes the cuts.
struct ScaleBounds {
  Scales lowest, highest;
};

[[nodiscard]] ScaleBounds scale_bounds(const Settings& settings, const Cuts& cuts, double max_sqrt_shat);

}  // namespace ampforge::generator
