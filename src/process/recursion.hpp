#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "process/definition.hpp"

namespace ampforge::process {

/// A set of legs, one bit each.
using Subset = std::uint32_t;

struct Leg {
  int particle = 0;
  bool incoming = false;
  Polarisation helicities;  ///< Those that are summed, or averaged if it is incoming. Empty for all.
  int parent = -1;          ///< The index into Recursion::resonances of what decays to it, or -1.

  [[nodiscard]] bool from_decay() const { return parent >= 0; }
  /// The matrix element is symmetric in equal final legs.
  bool operator==(const Leg&) const = default;
};

/// An s-channel propagator.
struct Resonance {
  Subset subset = 0;  ///< The final legs that it decays to.
  int particle = 0;

  bool operator==(const Resonance&) const = default;
};

/// What a recursion is built from: the legs and selections of the production and of each decay.
struct Recipe;

/// A vertex that makes a current from smaller ones.
struct Join {
  static constexpr int open = -1;

  int vertex = 0;
  std::vector<int> currents;  ///< One for each leg of the vertex, and `open` for the leg that leads on.

  [[nodiscard]] int open_leg() const {
    return static_cast<int>(std::ranges::find(currents, open) - currents.begin());
  }
};

/// The sum of all subdiagrams that turn a set of legs into one particle.
struct Current {
  Subset subset = 0;
  int particle = 0;        ///< The outgoing particle that it stands for.
  bool amputated = false;  ///< It has no propagator.
  std::vector<Join> joins;
  /// Of a polarised particle that decays: its propagator's numerator holds only these. Empty for all.
  Polarisation helicities;
  bool decays = false;  ///< It is one of Recursion::resonances.
  bool vetoed = false;  ///< Its propagator is one of Recursion::vetoed.
};

/// A current times an amputated current of all other legs.
struct Closing {
  int current = 0;
  int amputated = 0;
  int part = 0;  ///< The partial amplitude that it adds to.
};

/// All diagrams of a subprocess, as a table of currents.
///
/// Each diagram is cut once, near its middle: at the largest branch of the vertex whose branches all hold at
/// most half of the legs. So no propagator is ever applied to more than half of them. In a decay chain
/// the production is cut in this way, and each decayed particle is one current, whatever its size.
struct Recursion {
  std::vector<Leg> legs;
  std::vector<Current>
      currents;  ///< The legs themselves, then each current after those that it is made from.
  std::vector<Closing> closings;  ///< Empty if there is no diagram.

  /// With squared orders, the amplitude has parts, and its square is the sum over `interferences` (i <= j) of
  /// |A_i|^2 or 2 Re(A_i A_j*), which can be negative. With one part, that is the plain square.
  int parts = 1;
  std::vector<std::pair<int, int>> interferences{{0, 0}};

  std::vector<Resonance> resonances;  ///< The decayed particles, each before its own products.
  std::vector<Resonance> vetoed;      ///< Propagators of some diagrams that `$` keeps off shell.
  /// The divisor for identical final particles. In a decay chain only equal decays count as identical.
  double symmetry_factor = 1;
  std::shared_ptr<const Recipe> recipe;

  [[nodiscard]] Subset all_legs() const { return (1U << legs.size()) - 1; }
  [[nodiscard]] int incoming() const { return legs[1].incoming ? 2 : 1; }
  /// Whether a propagator has an incoming particle on each side.
  [[nodiscard]] bool is_t_channel(Subset subset) const {
    return incoming() == 2 && (subset & 1U) != (subset >> 1U & 1U);
  }
  /// An s-channel current's propagator, as seen from the final legs.
  [[nodiscard]] Resonance s_channel(const model::Model& model, const Current& current) const {
    if ((current.subset & 1U) == 0) return {current.subset, current.particle};
    return {all_legs() ^ current.subset, model.particles[current.particle].anti};
  }
};

/// The recipe's diagrams, with all its selections. In finding a diagram's middle, a fermion counts for
/// `fermion_weight` bosons, which changes only the currents and closings. Weights above 2 go to massive
/// fermions alone, if there are any, and so keep the cut off the massless lines.
[[nodiscard]] Recursion build_recursion(const model::Model& model,
                                        const std::shared_ptr<const Recipe>& recipe, int fermion_weight = 1);

}  // namespace ampforge::process
