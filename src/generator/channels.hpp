#pragma once

#include <vector>

#include "generator/graphs.hpp"

namespace ampforge::generator {

/// The denominator of a propagator.
struct Pole {
  unsigned finals =
      0;  ///< Bit i is final particle i. A t-channel pole has them on the side of the first beam.
  bool t_channel = false;
  double mass = 0;   ///< [GeV]
  double width = 0;  ///< [GeV]; zero in the t-channel.
  double veto = 0;   ///< [GeV]; `$` removes its diagrams within this distance of its mass.

  auto operator<=>(const Pole&) const = default;
};

/// One step of a channel: a system of final particles splits in two.
struct Branching {
  unsigned first = 0;  ///< In a t-channel step, the part nearer to the first beam.
  unsigned second = 0;
  int resonance = -1;  ///< The s-channel pole of the whole system, or -1.
  int exchange = -1;   ///< The t-channel pole between its parts, or -1.
};

/// A way to build the final state that follows the propagators of some diagrams.
struct Channel {
  std::vector<int> poles;
  std::vector<Branching> branchings;  ///< Parts come before the systems that hold them.
  int copies = 1;                     ///< Channels that it stands for, by exchange of identical particles.
  std::vector<int> graphs;            ///< Those with exactly these poles.
  double weight = 1;                  ///< For their couplings.
};

/// The channels of a subprocess: one for each set of poles that some diagram has and that is part of no
/// other.
struct Channels {
  /// Identical particles are told apart if only one is among the `marked` legs.
  Channels(const model::Model& model, const process::Recursion& recursion, double bwcutoff = 0,
           process::Subset marked = 0);

  struct Weighted {
    std::vector<int> poles;
    double weight = 1;
  };

  std::vector<Pole> poles;
  std::vector<Weighted> pole_sets;   ///< Of all channels, copies included.
  std::vector<Graph> graphs;         ///< The diagrams that have one of those sets.
  process::Subset exchangeable = 0;  ///< The legs that are identical to the leg before.
  std::vector<Channel> sampled;
};

}  // namespace ampforge::generator
