#include "generator/strong_coupling.hpp"

#include <numbers>

namespace ampforge::generator {
namespace {

using graph::Real;
using std::numbers::pi;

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
  constexpr double z_mass = 91.188;
  constexpr double bottom = 4.7;
  constexpr double charm = 1.42;
  const Real at_bottom = evolve(at_z_mass, z_mass, bottom, 5);
  const Real at_charm = evolve(at_bottom, bottom, charm, 4);
  const auto by_range = [&](const Real& five, const Real& four, const Real& three) {
    return select(mu > bottom, five, select(mu > charm, four, three));
  };
  return evolve(by_range(at_z_mass, at_bottom, at_charm), by_range(z_mass, bottom, charm), max(mu, 1),
                by_range(5, 4, 3));
}

}  // namespace ampforge::generator
