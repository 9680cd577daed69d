#pragma once

#include <span>

#include "generator/final_state.hpp"
#include "generator/settings.hpp"
#include "kinematics/four_vector.hpp"

namespace ampforge::generator {

/// The final particles that `ktdurham` and `ptlund` keep apart; none if no light parton is among them.
[[nodiscard]] unsigned merging_partons(const Settings& settings, const std::vector<FinalParticle>& particles);

/// `ptlund`: every way in which Pythia's shower could have emitted a parton must be harder than it.
/// Source: L. Lonnblad and S. Prestel, arXiv:1109.4829; T. Sjostrand and P. Skands, hep-ph/0408302.
class LundCut {
 public:
  LundCut(const Settings& settings, const std::vector<FinalParticle>& particles);

  [[nodiscard]] graph::Mask pass(std::span<const kinematics::FourVector> final_momenta) const;

  bool operator==(const LundCut&) const = default;

 private:
  struct Parton {
    int index = 0;
    double mass = 0;       ///< [GeV]
    bool emitted = false;  ///< A shower can make it.
    bool bottom = false;

    bool operator==(const Parton&) const = default;
  };

  double least_;  ///< [GeV]
  bool hadronic_;
  bool is_pair_ = false;  ///< The final state is two light partons, which no shower makes.
  std::vector<Parton> partons_;
};

}  // namespace ampforge::generator
