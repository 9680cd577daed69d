#pragma once

#include "sampling/adaptive_sampler.hpp"
#include "sampling/flow.hpp"

namespace ampforge::generator {

/// The first kernel of a trial: from its number, in batch 0, to a point of the unit cube, in batch 1.
/// It stands apart so that a flow can take its place without a change to the others.
struct Proposal {
  /// A flow writes the density of each coordinate after the point.
  enum Column : std::uint8_t { weight, channel_choice, point };
  /// The trial's later kernels take the same.
  enum Parameter : std::uint8_t { seed_low, seed_high, stream_number, first_trial, parameters };
  enum Table : std::uint8_t { sampler_table, flow_table };

  /// The random numbers of a trial. Each `part` has its own.
  [[nodiscard]] static sampling::RandomStream random(graph::Trace& trace, unsigned part);

  [[nodiscard]] static graph::Kernel uniform(int dimensions);
  [[nodiscard]] static graph::Kernel learned(const sampling::AdaptiveSampler& sampler,
                                             const sampling::Flow& flow);
};

}  // namespace ampforge::generator
