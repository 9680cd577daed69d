#include "generator/pole_weights.hpp"

namespace ampforge::generator {

using graph::Real;

PoleWeights::PoleWeights(const Channels& channels, const Kinematics& point)
    : channels_(channels), shat_(square(point.energy)) {
  const std::size_t incoming = point.momenta.size() - 1 - channels.sampled[0].branchings.size();
  for (const Pole& pole : channels.poles) {
    kinematics::FourVector sum;
    for (std::size_t i = incoming; i < point.momenta.size(); ++i) {
      if ((pole.finals >> (i - incoming) & 1U) != 0) sum += point.momenta[i];
    }
    const Real offset = mass_squared(pole.t_channel ? sum - point.momenta[0] : sum) - pole.mass * pole.mass;
    distances_.push_back(pole.width == 0 ? abs(offset)
                                         : sqrt(square(offset) + square(Real{pole.mass * pole.width})));
  }
}

Real PoleWeights::share(const Real& channel) const {
  std::vector<Real> factors;
  for (const Real& distance : distances_) factors.push_back(square(shat_ / max(distance, 1e-20 * shat_)));
  const auto product = [&](const std::vector<int>& poles) {
    Real value = 1;
    for (const int pole : poles) value *= factors[pole];
    return value;
  };
  Real sum;
  for (const std::vector<int>& poles : channels_.pole_sets) sum += product(poles);
  Real own;
  for (int i = 0; i < std::ssize(channels_.sampled); ++i) {
    own = select(equal(channel, i), channels_.sampled[i].copies * product(channels_.sampled[i].poles), own);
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
