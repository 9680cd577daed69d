#pragma once

#include "generator/integrands.hpp"
#include "sampling/unweighter.hpp"

namespace ampforge::generator {

/// Called now and then with a stage's name and how much of it is done, from 0 to 1. It may throw to stop the
/// run.
using Progress = std::function<void(std::string_view stage, double done)>;

/// The phase of the random streams that events come from. Adaptation uses the others.
constexpr int production_phase = 0;

/// Adapts the integrands' samplers until more of it would not repay its cost for this many events.
/// Returns the share of the trials that each integrand should get. Throws InputError if the integral diverges
/// or is zero.
[[nodiscard]] std::vector<double> adapt(Integrands& integrands, std::uint64_t events,
                                        const Progress& progress);

struct Integral {
  double value = 0;
  double error = 0;
  double absolute =
      0;  ///< Of the integrand's size; it differs from `value` only if there are negative weights.
  std::uint64_t trials = 0;
  sampling::Unweighter::Sample sample;
  std::vector<double> values, variances;  ///< Of each integrand.
};

/// Draws rounds of trials until the unweighter has its events and the integral is as precise as they are.
[[nodiscard]] Integral integrate(Integrands& integrands, std::span<const double> shares,
                                 sampling::Unweighter& unweighter, const Progress& progress);

}  // namespace ampforge::generator
