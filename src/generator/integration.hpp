#pragma once

#include "generator/integrands.hpp"
#include "generator/journal.hpp"
#include "generator/team.hpp"
#include "sampling/unweighter.hpp"

namespace ampforge::generator {

/// The most that a sample's overweight share can be.
constexpr double max_overweight_share = 1e-3;

/// Phases of the random streams: that which events come from, that of a gridpack's own integral, and those of
/// the adaptation.
constexpr int production_phase = 0;
constexpr int gridpack_phase = 1;
constexpr int first_adaptation_phase = 2;

/// The relative error aimed at: a fifth of the sample's own, but no better than 0.2% and no worse than 1%.
[[nodiscard]] double wanted_precision(std::uint64_t events);

/// Sums over rounds of trials. Each round's weights add up to its nominal size times the integral.
struct Tally {
  double size = 0;
  double absolute = 0;                    ///< Of the weights' sizes.
  std::vector<double> values, variances;  ///< Of each integrand.

  [[nodiscard]] double value() const;
  [[nodiscard]] double error() const;
};

/// The integral as it stood after so many trials.
struct Estimate {
  std::uint64_t trials = 0;
  double value = 0;
  double error = 0;
};

struct Integral {
  /// Of the integrand's size; it differs from the sum of `values` only if there are negative weights.
  double absolute = 0;
  std::uint64_t trials = 0;
  std::uint64_t matrix_elements = 0;  ///< The trials that got the exact one.
  sampling::Unweighter::Sample sample;
  std::vector<double> values, variances;  ///< Of each integrand.
  std::vector<Estimate> history;
  Tally tally;
  double own_size = 0;  ///< The nominal size of its own rounds.
};

struct Integration {
  std::span<const double> shares;
  int phase = production_phase;
  /// Without one, only the integral is wanted. Only the leader's is used.
  sampling::Unweighter* unweighter = nullptr;
  /// Its rounds are replayed, and new ones appended.
  Journal* journal = nullptr;
  /// Earlier, independent trials. They count only if the new ones bear them out.
  Tally known;
};

/// Collective. Draws rounds of trials until the unweighter has its events and the integral is as precise as
/// they are. Only the leader gets the counts, the history and the tally.
[[nodiscard]] Integral integrate(Integrands& integrands, Team& team, const Integration& task);

}  // namespace ampforge::generator
