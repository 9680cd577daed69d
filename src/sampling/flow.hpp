#pragma once

#include "sampling/network.hpp"

namespace ampforge::sampling {

/// An autoregressive normalising flow on the unit cube, for each of several channels. It learns the
/// correlations that a product of grids cannot follow.
///
/// Each coordinate has a piecewise linear density, which a network of its own gives from the channel and the
/// earlier coordinates. Source: T. Mueller et al., "Neural importance sampling", arXiv:1808.03856.
struct Flow {
  /// What a coordinate knows of a channel: this many learned numbers.
  static constexpr int traits = 8;

  /// Training lowers the mean of this power of the weights. Likelihood alone would starve the tails, which
  /// limit unweighting.
  static constexpr int moment = 3;

  struct Coordinate {
    Network network;
    std::vector<float> channel_traits;
  };

  /// Points to learn from, in any order.
  struct Examples {
    std::vector<std::uint32_t> channels;
    std::vector<float> points;     ///< One after the other.
    std::vector<float> logits;     ///< Likewise.
    std::vector<float> densities;  ///< Likewise: that of each coordinate when it was drawn.

    void add(int channel, std::span<const double> point, std::span<const double> density);
  };

  /// Bundles of one value each.
  struct Tasks {
    graph::Bundle channel = graph::zero_bundle;
    std::vector<graph::Bundle> point;
    graph::Bundle weight = graph::zero_bundle;  ///< It starts as 1.
    graph::Bundle choice = graph::zero_bundle;  ///< One more uniform number.
    std::vector<graph::Bundle> densities;       ///< Of each coordinate, once it is moved.
  };

  Flow() = default;
  /// It starts uniform.
  Flow(int channels, int dimensions, std::uint64_t seed);

  /// Adds the tasks that move a uniform point, and that make its weight one over the density. They read
  /// `table` at `binding`.
  [[nodiscard]] Tasks add_to(graph::Schedule& schedule, Tasks uniform, int binding) const;
  [[nodiscard]] std::vector<double> table() const;

  /// Learns from the examples in `order`, a batch at a time, which holds them in proportion to their weights
  /// to the power `moment`. Coordinates learn independently.
  [[nodiscard]] Coordinate trained(int dimension, const Examples& examples,
                                   std::span<const std::uint32_t> order, float rate) const;

  [[nodiscard]] bool fits(int channels, int dimensions) const;
  /// The multiplications of all its networks for one point.
  [[nodiscard]] double products() const;

  std::vector<Coordinate> coordinates;  ///< None if there is no flow.
};

}  // namespace ampforge::sampling
