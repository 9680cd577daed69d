// What the cuts imply for momenta and masses. Each bound follows from one inequality, named beside it.

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "generator/cuts.hpp"

namespace ampforge::generator {
namespace {

constexpr double squared(double value) { return value * value; }
constexpr bool contains(unsigned set, unsigned subset) { return (set & subset) == subset; }

/// The mass squared of a set is the sum of this over its pairs, plus its members' masses squared.
template <class PairMassSquared>
double from_pairs(unsigned subset, std::span<const double> masses, const PairMassSquared& pair_mass_squared) {
  double sum = 0;
  for (const int i : members_of(subset)) {
    sum += squared(masses[i]);
    for (const int j : members_of(subset & ((1U << i) - 1))) {
      sum += pair_mass_squared(i, j) - squared(masses[i]) - squared(masses[j]);
    }
  }
  return sum;
}

}  // namespace

Cut Cuts::window(Observable observable, unsigned members) const {
  Cut result{observable, members};
  for (const Cut& cut : cuts_) {
    if (cut.observable != observable || cut.members != members) continue;
    result.min = std::max(result.min, cut.min);
    result.max = std::min(result.max, cut.max);
  }
  return result;
}

double Cuts::summed_mass(unsigned subset) const {
  double sum = 0;
  for (const int i : members_of(subset)) sum += masses_[i];
  return sum;
}

double Cuts::min_pt(int i) const {
  // One particle balances all the others.
  const unsigned own = 1U << i;
  double bound = std::max(window(Observable::pt, own).min, window(Observable::pt, everything() & ~own).min);
  for (const Cut& cut : cuts_) {
    const bool on_softest = cut.rank == std::popcount(cut.members) && contains(cut.members, own);
    const bool all_equal = masses_.size() == 2;
    if (cut.observable == Observable::ranked_pt && (on_softest || all_equal))
      bound = std::max(bound, cut.min);
    if (cut.observable == Observable::summed_pt && all_equal) bound = std::max(bound, cut.min / 2);
  }
  return bound;
}

double Cuts::min_energy(int i) const {
  return std::max(window(Observable::energy, 1U << i).min, std::hypot(masses_[i], min_pt(i)));
}

double Cuts::min_summed_energy(unsigned subset) const {
  double sum = 0;
  for (const int i : members_of(subset)) sum += min_energy(i);
  return sum;
}

double Cuts::min_pair_mass_squared(int i, int j) const {
  // p.q >= m m' + pT pT' (cosh dy - cos dphi), and at a given Delta R the bracket is least for dy = 0.
  const unsigned pair = 1U << i | 1U << j;
  const double opening = 1 - std::cos(std::min(window(Observable::delta_r, pair).min, std::numbers::pi));
  // Twice that bracket is at least (2 Delta R / pi)^2.
  const double separation = std::max(2 * min_pt(i) * min_pt(j) * opening,
                                     squared(2 / std::numbers::pi * window(Observable::kt, pair).min));
  // Massless particles have m^2 = 2 E E' (1 - cos theta).
  const double durham = masses_[i] + masses_[j] == 0 ? window(Observable::durham, pair).min : 0;
  return std::max({squared(masses_[i] + masses_[j]) + separation, squared(window(Observable::mass, pair).min),
                   squared(durham)});
}

double Cuts::min_own_mass_squared(unsigned subset) const {
  double bound = from_pairs(subset, masses_, [&](int i, int j) { return min_pair_mass_squared(i, j); });
  for (const Cut& cut : cuts_) {
    if (cut.observable != Observable::mass || !contains(subset, cut.members)) continue;
    // A system is at least as heavy as its parts.
    bound = std::max(bound, squared(cut.min + summed_mass(subset & ~cut.members)));
  }
  return bound;
}

double Cuts::min_mass_squared(unsigned subset) const {
  return subset == everything() ? min_shat() : min_own_mass_squared(subset);
}

double Cuts::max_mass_squared(unsigned subset) const {
  double bound = from_pairs(subset, masses_, [&](int i, int j) {
    return squared(window(Observable::mass, 1U << i | 1U << j).max);
  });
  for (const Cut& cut : cuts_) {
    if (cut.observable != Observable::mass || !contains(cut.members, subset)) continue;
    bound = std::min(bound, squared(std::max(0.0, cut.max - summed_mass(cut.members & ~subset))));
  }
  return bound;
}

double Cuts::min_shat() const {
  // sqrt(shat) is the sum of the energies in the partonic rest frame, and each is at least the transverse
  // mass.
  double bound = std::max(min_summed_energy(everything()), std::sqrt(min_own_mass_squared(everything())));
  for (const Cut& cut : cuts_) {
    const Cut allowed =
        cut.rank == 0 && cut.observable != Observable::mass_veto ? window(cut.observable, cut.members) : cut;
    if (cut.observable == Observable::impossible || allowed.min > allowed.max) return Cut::unlimited;
    const unsigned rest = everything() & ~cut.members;
    const double own_mass = summed_mass(cut.members);
    if (cut.observable == Observable::mass) {
      bound = std::max(bound, cut.min + min_summed_energy(rest));
    } else if (cut.observable == Observable::pt) {
      if (rest == 0 && cut.min > 0) return Cut::unlimited;
      bound = std::max(bound, std::hypot(std::sqrt(min_own_mass_squared(cut.members)), cut.min) +
                                  std::hypot(std::sqrt(min_own_mass_squared(rest)), cut.min));
    } else if (cut.observable == Observable::summed_pt) {
      bound = std::max(bound, std::hypot(own_mass, cut.min) + min_summed_energy(rest));
    } else if (cut.observable == Observable::ranked_pt) {
      bound = std::max({bound, std::hypot(own_mass, cut.rank * cut.min) + min_summed_energy(rest),
                        std::hypot(summed_mass(everything()), 2 * cut.min)});
    }
  }
  return squared(bound);
}

}  // namespace ampforge::generator
