#include "kinematics/rambo.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.hpp"

namespace ampforge::kinematics {
namespace {

using std::numbers::pi;

PhaseSpacePoint massless_rambo(const Real& energy, int n, std::span<const Real> uniform) {
  PhaseSpacePoint point;
  FourVector total;
  for (int i = 0; i < n; ++i, uniform = uniform.subspan(4)) {
    const Real cos_theta = 2 * uniform[0] - 1;
    const Real sin_theta = 2 * sqrt(uniform[0] * (1 - uniform[0]));
    const Real phi = 2 * pi * uniform[1];
    const FourVector direction{1, sin_theta * cos(phi), sin_theta * sin(phi), cos_theta};
    total += point.momenta.emplace_back(-log(uniform[2] * uniform[3]) * direction);
  }
  const Real mass = sqrt(mass_squared(total));
  for (FourVector& p : point.momenta)
    p = energy / mass * boost_from_rest(p, {total.e, -total.x, -total.y, -total.z}, mass);
  point.weight = std::pow(2 * pi, 4 - 3 * n) * std::pow(pi / 2, n - 1) /
                 (std::tgamma(n) * std::tgamma(n - 1)) * integer_power(energy, 2 * n - 4);
  return point;
}

}  // namespace

PhaseSpacePoint rambo(const Real& energy, std::span<const Real> masses, std::span<const Real> uniform) {
  const int n = static_cast<int>(masses.size());
  AMPFORGE_EXPECT(n >= 2 && uniform.size() >= 4 * masses.size());
  PhaseSpacePoint point = massless_rambo(energy, n, uniform);
  if (std::ranges::all_of(masses, &Real::is_zero)) return point;

  // Scale all three-momenta by the factor that conserves energy. The start lies above the root of a convex
  // function, so Newton's steps descend to it.
  Real mass_sum;
  for (const Real& mass : masses) mass_sum += mass;
  Real factor = sqrt(1 - square(mass_sum / energy));
  const auto energy_of = [&](int i) { return sqrt(square(masses[i]) + square(factor * point.momenta[i].e)); };
  constexpr int newton_steps = 10;
  for (int step = 0; step < newton_steps; ++step) {
    Real excess = -energy;
    Real slope;
    for (int i = 0; i < n; ++i) {
      excess += energy_of(i);
      slope += square(point.momenta[i].e) / energy_of(i);
    }
    factor -= excess / (factor * slope);
  }

  Real sum;
  for (int i = 0; i < n; ++i) {
    const Real new_energy = energy_of(i);
    FourVector& p = point.momenta[i] = factor * point.momenta[i];
    point.weight *= p.e / new_energy;
    sum += square(p.e) / new_energy;
    p.e = new_energy;
  }
  point.weight *= integer_power(factor, 2 * n - 3) * energy / sum;
  return point;
}

}  // namespace ampforge::kinematics
