#include "generator/scales.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "generator/partonic_frame.hpp"

namespace ampforge::generator {
namespace {

using graph::Real;
using kinematics::FourVector;

enum Choice { summed_et = 1, summed_mt = 2, half_summed_mt = 3 };

bool sums_over_particles(const Settings& settings) {
  return settings.custom_scale.empty() && settings.dynamical_scale_choice >= summed_et &&
         settings.dynamical_scale_choice <= half_summed_mt;
}

/// `measure` is the sum over the particles, the user's expression, or else sqrt(shat).
Scales scales_from(const Settings& settings, const Real& measure) {
  const bool halved = sums_over_particles(settings) && settings.dynamical_scale_choice == half_summed_mt;
  const Real dynamic = measure * settings.scalefact * (halved ? 0.5 : 1);
  return {settings.fixed_ren_scale ? settings.scale : dynamic,
          {settings.fixed_fac_scale1 ? settings.dsqrt_q2fact1 : dynamic,
           settings.fixed_fac_scale2 ? settings.dsqrt_q2fact2 : dynamic}};
}

/// E sin(theta), in the partonic rest frame as MadGraph has it.
Real transverse_energy(const FourVector& p, const PartonicFrame& frame) {
  const Real pt2 = pt_squared(p);
  return select(pt2 > 0, frame.energy(p) * sqrt(pt2 / (pt2 + square(frame.pz(p)))), 0);
}

}  // namespace

Scales event_scales(const Settings& settings, std::span<const FourVector> laboratory_final_momenta,
                    std::span<const double> masses, const std::optional<Expression>& custom) {
  AMPFORGE_EXPECT(laboratory_final_momenta.size() == masses.size());
  if (custom) return scales_from(settings, custom->number(laboratory_final_momenta));
  const PartonicFrame frame(laboratory_final_momenta);
  if (!sums_over_particles(settings)) return scales_from(settings, frame.sqrt_shat());
  Real sum = 0;
  for (std::size_t i = 0; i < masses.size(); ++i) {
    const FourVector& p = laboratory_final_momenta[i];
    const bool differs_from_mt = settings.dynamical_scale_choice == summed_et && masses[i] != 0;
    sum += differs_from_mt ? transverse_energy(p, frame) : sqrt(pt_squared(p) + masses[i] * masses[i]);
  }
  return scales_from(settings, sum);
}

ScaleBounds scale_bounds(const Settings& settings, const Cuts& cuts, double max_sqrt_shat) {
  if (!settings.custom_scale.empty()) return {scales_from(settings, 0), scales_from(settings, INFINITY)};
  const std::span<const double> masses = cuts.masses();
  double least = std::sqrt(cuts.min_shat());
  if (sums_over_particles(settings)) {
    least = 0;
    for (int i = 0; i < std::ssize(masses); ++i) {
      least += std::hypot(cuts.min_pt(i), settings.dynamical_scale_choice == summed_et ? 0 : masses[i]);
    }
  }
  const double greatest =
      std::min(max_sqrt_shat, std::sqrt(cuts.max_mass_squared((1U << masses.size()) - 1)));
  return {scales_from(settings, std::min(least, greatest)), scales_from(settings, greatest)};
}

}  // namespace ampforge::generator
