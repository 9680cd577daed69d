#include "generator/pole_weights.hpp"

#include "kinematics/observables.hpp"

namespace ampforge::generator {

using graph::Real;

PoleWeights::PoleWeights(const Channels& channels, const Kinematics& point)
    : channels_(channels), shat_(square(point.energy)) {
  const std::size_t incoming = point.momenta.size() - 1 - channels.sampled[0].branchings.size();
  for (const Pole& pole : channels.poles) {
    const kinematics::FourVector sum = summed(std::span(point.momenta).subspan(incoming), pole.finals);
    const Real offset = mass_squared(pole.t_channel ? sum - point.momenta[0] : sum) - pole.mass * pole.mass;
    vetoed_.push_back(pole.veto > 0 ? abs(sqrt(mass_squared(sum)) - pole.mass) < pole.veto : false);
    distances_.push_back(pole.width == 0 ? abs(offset)
                                         : sqrt(square(offset) + square(Real{pole.mass * pole.width})));
  }
}

Real PoleWeights::share(const Real& channel) const {
  std::vector<Real> factors;
  // A vetoed propagator keeps a little, for the points at which every diagram has one.
  for (std::size_t i = 0; i < distances_.size(); ++i)
    factors.push_back(select(vetoed_[i], 1e-6, square(shat_ / max(distances_[i], 1e-20 * shat_))));
  const auto product = [&](const std::vector<int>& poles) {
    Real value = 1;
    for (const int pole : poles) value *= factors[pole];
    return value;
  };
  Real sum;
  for (const auto& [poles, weight] : channels_.pole_sets) sum += weight * product(poles);
  Real own;
  for (int i = 0; i < std::ssize(channels_.sampled); ++i) {
    const Channel& sampled = channels_.sampled[i];
    own = select(equal(channel, i), sampled.copies * sampled.weight * product(sampled.poles), own);
  }
  return own / sum;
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
