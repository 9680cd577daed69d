#include "generator/pole_weights.hpp"

#include <algorithm>

#include "kinematics/observables.hpp"

namespace ampforge::generator {

namespace {

using graph::Real;

/// The sum over channels of their weights times the products of their `factors` from place `depth` on.
/// They are sorted by their poles and agree before that place, so each common start is factored out. Equal
/// remainders then trace to the same nodes, which keeps thousands of channels small.
Real sum_of_products(std::span<const Channels::Weighted> channels,  // NOLINT(misc-no-recursion)
                     std::size_t depth, std::span<const Real> factors) {
  Real sum;
  for (std::size_t end = channels.size(); end > 0;) {
    const Channels::Weighted& last = channels[end - 1];
    if (last.poles.size() == depth) return sum + last.weight;
    const int pole = last.poles[depth];
    std::size_t start = end - 1;
    while (start > 0 && channels[start - 1].poles.size() > depth && channels[start - 1].poles[depth] == pole)
      --start;
    sum += factors[pole] * sum_of_products(channels.subspan(start, end - start), depth + 1, factors);
    end = start;
  }
  return sum;
}

}  // namespace

PoleWeights::PoleWeights(const Channels& channels, const Kinematics& point)
    : channels_(channels), shat_(square(point.energy)) {
  const std::size_t incoming = point.momenta.size() - 1 - channels.sampled[0].branchings.size();
  for (const Pole& pole : channels.poles) {
    const kinematics::FourVector sum = summed(std::span(point.momenta).subspan(incoming), pole.finals);
    const Real offset = mass_squared(pole.t_channel ? sum - point.momenta[0] : sum) - pole.mass * pole.mass;
    distances_.push_back(pole.width == 0 ? abs(offset)
                                         : sqrt(square(offset) + square(Real{pole.mass * pole.width})));
    const graph::Mask vetoed = pole.veto > 0 ? abs(sqrt(mass_squared(sum)) - pole.mass) < pole.veto : false;
    // A vetoed propagator keeps a little, for the points at which every diagram has one.
    const Real ratio = shat_ / max(distances_.back(), 1e-20 * shat_);
    factors_.push_back(select(vetoed, 1e-6, square(ratio)));
  }
  std::vector<Channels::Weighted> sorted = channels.pole_sets;
  std::ranges::sort(sorted, {}, &Channels::Weighted::poles);
  sum_ = sum_of_products(sorted, 0, factors_);
}

Real PoleWeights::share(const Real& channel) const {
  Real own;
  for (int i = 0; i < std::ssize(channels_.sampled); ++i) {
    const Channel& sampled = channels_.sampled[i];
    Real product = sampled.copies * sampled.weight;
    for (const int pole : sampled.poles) product *= factors_[pole];
    own = select(equal(channel, i), product, own);
  }
  return own / sum_;
}

Real PoleWeights::singular_pole(const graph::Mask& below_grid, double lowest_scale) const {
  const Real near = max(1e-12 * shat_, select(below_grid, lowest_scale * lowest_scale, 1e-9));
  Real found;
  for (int i = 0; i < std::ssize(distances_); ++i) {
    if (channels_.poles[i].width == 0) found = select(distances_[i] < near, i + 1, found);
  }
  return found;
}

}  // namespace ampforge::generator
