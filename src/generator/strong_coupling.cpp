#include "generator/strong_coupling.hpp"

#include <cmath>
#include <numbers>

namespace ampforge::generator {
namespace {

using graph::Real;
using std::numbers::pi;

constexpr double z_mass = 91.188, bottom_mass = 4.7, charm_mass = 1.42;  // [GeV]

/// d alpha / d ln mu^2 = -b alpha^2 (1 + c alpha), so that u - c ln(u + c), with u = 1 / alpha, rises as b ln
/// mu^2.
Real evolve(const Real& start, const Real& from, const Real& to, const Real& flavours) {
  const Real b = (33 - 2 * flavours) / (12 * pi);
  const Real c = (153 - 19 * flavours) / (24 * pi * pi) / b;
  const Real one_loop = 1 / start + 2 * b * log(to / from);
  Real u = one_loop;
  for (int step = 0; step < 4; ++step) u -= (u - one_loop - c * log((u + c) / (1 / start + c))) * (u + c) / u;
  return 1 / u;
}

}  // namespace

Real two_loop_alpha_s(double at_z_mass, const Real& mu) {
  const Real at_bottom = evolve(at_z_mass, z_mass, bottom_mass, 5);
  const Real at_charm = evolve(at_bottom, bottom_mass, charm_mass, 4);
  const auto by_range = [&](const Real& five, const Real& four, const Real& three) {
    return select(mu > bottom_mass, five, select(mu > charm_mass, four, three));
  };
  return evolve(by_range(at_z_mass, at_bottom, at_charm), by_range(z_mass, bottom_mass, charm_mass),
                max(mu, 1), by_range(5, 4, 3));
}

AlphaSKnots two_loop_knots(double at_z_mass) {
  constexpr double step = 0.04;  // In ln mu.
  AlphaSKnots knots;
  for (const auto& [low, high] :
       {std::pair{1.0, charm_mass}, {charm_mass, bottom_mass}, {bottom_mass, 1e6}}) {
    const int steps = 1 + static_cast<int>(std::log(high / low) / step);
    for (int i = 0; i <= steps; ++i) {
      const double mu = i == steps ? high : low * std::pow(high / low, static_cast<double>(i) / steps);
      knots.q2.push_back(mu * mu);
      knots.values.push_back(two_loop_alpha_s(at_z_mass, mu).literal());
    }
  }
  return knots;
}

}  // namespace ampforge::generator
