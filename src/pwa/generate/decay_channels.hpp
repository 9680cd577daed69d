#pragma once

#include <span>
#include <vector>

#include "pwa/amplitudes/factor.hpp"

namespace ampforge::pwa {

/// exp(i phi) for an azimuth that is uniform if `uniform` is, in (0, 1).
[[nodiscard]] Complex uniform_azimuth(const Real& uniform);

/// The phase space of the meson system X, as trees of two-body decays that each follow one set of resonances.
class DecayChannels {
 public:
  struct Decayed {
    Real mass;
    std::vector<FourVector> mesons;  ///< In the rest frame of X.
    /// Phase space over the summed density of all channels. Phase space is here the product of the break-up
    /// momenta, in the masses of all subsystems, X included, and in solid angles over 4 pi.
    Real weight;
  };

  /// `masses` [GeV] are those of particles 2, 3, and so on. One channel without resonances is always there.
  DecayChannels(std::vector<double> masses, std::span<const std::vector<Resonance>> resonances);

  [[nodiscard]] int size() const { return static_cast<int>(channels_.size()); }
  /// Two-body decays in a tree. Each takes one uniform number for its mass and two for its angles.
  [[nodiscard]] int decays() const { return static_cast<int>(masses_.size()) - 1; }

  /// The decay at `point` of the unit cube in `channel`, with the mass of X between `low` and `high`.
  /// `point` holds the numbers for all masses, then those for all angles.
  [[nodiscard]] Decayed decay(const Real& channel, std::span<const Real> point, const Real& low,
                              const Real& high) const;

  /// A subsystem. A tree lists them with each parent before its larger daughter's branch, and that before the
  /// other.
  struct Node {
    Resonance peak;
    double threshold = 0;

    bool operator==(const Node&) const = default;
  };
  using Tree = std::vector<Node>;

 private:
  void grow(Tree& tree, const std::vector<int>& particles, const std::vector<Resonance>& resonances) const;

  std::vector<double> masses_;
  std::vector<Tree> channels_;
};

}  // namespace ampforge::pwa
