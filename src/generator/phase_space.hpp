#pragma once

#include <array>

#include "generator/beams.hpp"
#include "generator/channels.hpp"
#include "generator/cuts.hpp"
#include "graph/table.hpp"
#include "kinematics/maps.hpp"

namespace ampforge::generator {

/// A point of phase space with its incoming particles.
struct Kinematics {
  std::vector<kinematics::FourVector> momenta;  ///< Of all legs, in their rest frame.
  std::array<graph::Real, 2> x;                 ///< Momentum fractions of the beams.
  graph::Real energy;                           ///< sqrt(shat) [GeV]
  graph::Real boost;  ///< The exponential of that frame's rapidity in the laboratory.
  /// Times x f(x) of each hadron and the squared matrix element, it is a cross section [pb] or a width [GeV].
  graph::Real weight;
  graph::Mask open;  ///< Where it is false, the rest means nothing.
};

/// Maps the unit cube to phase space along any of a subprocess's channels. The channel is data, so that each
/// event of a vector may follow its own.
///
/// Invariant masses are drawn from the smallest systems up, shat last, each above what its parts and the cuts
/// need. The angles then follow from the whole system down.
class PhaseSpace {
 public:
  PhaseSpace(const Channels& channels, const Cuts& cuts, const Beams& beams,
             std::vector<double> incoming_masses);

  [[nodiscard]] int dimensions() const;
  [[nodiscard]] std::span<const double> table() const { return table_; }

  /// `azimuth` is uniform and turns the whole event about z.
  [[nodiscard]] Kinematics map(const graph::Table& table, const graph::Real& channel,
                               std::span<const graph::Real> point, const graph::Real& azimuth) const;

 private:
  class Tracer;

  /// The columns of one branching. Systems are numbered: the final particles, then the branchings.
  enum Field : std::uint8_t {
    first_part,
    second_part,
    lowest,
    highest,  ///< Of the system's squared mass.
    pole,
    mass_width,
    softening,
    knee,
    exchanged,
    exchange_softening,
    exchange_knee,
    least_transfer,
    follows_beam,
    least_transverse,  ///< Of the two parts of the whole final state.

    fields
  };

  void add_branching(const Channels& channels, const Channel& channel, const Branching& step,
                     const Cuts& cuts);

  Beams beams_;
  std::vector<double> incoming_masses_;
  std::vector<double> masses_;
  int channels_;
  std::vector<double> table_;
};

}  // namespace ampforge::generator
