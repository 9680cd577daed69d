#pragma once

#include <array>
#include <vector>

namespace ampforge::io {

/// One line of a Les Houches event. Source: hep-ph/0109068.
struct EventParticle {
  int pdg = 0;
  int status = 1;                    ///< -1 incoming, 1 outgoing, 2 resonance.
  std::array<int, 2> mothers{};      ///< From 1; 0 for none.
  std::array<int, 2> colour{};       ///< Colour and anticolour tags, from 501; 0 for none.
  std::array<double, 4> momentum{};  ///< E, px, py, pz [GeV] in the laboratory.
  double mass = 0;                   ///< [GeV]
  int helicity = 9;                  ///< -1 or 1 for fermions; -1, 0 or 1 for bosons; 9 for unknown.
  double lifetime = 0;               ///< c tau [mm]
  double cluster_scale = 0;          ///< For MLM merging: where it is resolved as a jet [GeV]; 0 for none.
};

/// One step of an event's clustering. Particles count from 1.
struct ClusterStep {
  double scale = 0;  ///< [GeV]
  int first = 0, second = 0;
  int recoiler = -1;  ///< The other beam, if the first is one.
};

struct Event {
  int process = 1;
  double weight = 0;  ///< [pb]; the mean over a sample is its cross section.
  double scale = 0;   ///< [GeV]
  double alpha_qed = 0;
  double alpha_s = 0;
  std::vector<EventParticle> particles;
  std::vector<ClusterStep> clustering;
  double renormalisation_scale = 0;  ///< [GeV]
  std::vector<double> weights;       ///< In the place of `weight`, one for each of RunInfo::weights.
};

}  // namespace ampforge::io
