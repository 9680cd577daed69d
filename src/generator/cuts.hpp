#pragma once

#include <optional>
#include <span>
#include <vector>

#include "generator/cut_list.hpp"
#include "generator/expression.hpp"
#include "generator/lund_cut.hpp"
#include "generator/photon_isolation.hpp"
#include "kinematics/four_vector.hpp"

namespace ampforge::generator {

/// The run card's cuts on one final state. Its particles are on shell and have no net transverse momentum.
///
/// The bounds hold for every event that passes. They are in GeV or GeV^2; bit i of a subset is final particle
/// i.
class Cuts {
 public:
  Cuts(const Settings& settings, const std::vector<FinalParticle>& particles,
       const std::vector<DecayedParticle>& decayed = {});

  [[nodiscard]] graph::Mask pass(std::span<const kinematics::FourVector> laboratory_final_momenta) const;

  [[nodiscard]] double min_pt(int i) const;
  /// In the partonic rest frame.
  [[nodiscard]] double min_energy(int i) const;
  [[nodiscard]] double min_mass_squared(unsigned subset) const;
  /// Infinite without a cut.
  [[nodiscard]] double max_mass_squared(unsigned subset) const;
  /// Infinite if the cuts plainly reject everything, as `xptj` does for a final state without jets.
  [[nodiscard]] double min_shat() const;

  [[nodiscard]] std::span<const double> masses() const { return masses_; }

  /// Equal cuts trace the same code, whatever the flavours.
  bool operator==(const Cuts&) const = default;

 private:
  [[nodiscard]] unsigned everything() const { return (1U << masses_.size()) - 1; }
  /// The intersection of the windows on one observable.
  [[nodiscard]] Cut window(Observable observable, unsigned members) const;
  [[nodiscard]] double summed_mass(unsigned subset) const;
  [[nodiscard]] double min_summed_energy(unsigned subset) const;
  [[nodiscard]] double min_pair_mass_squared(int i, int j) const;
  /// From the subset's own cuts, without momentum conservation.
  [[nodiscard]] double min_own_mass_squared(unsigned subset) const;

  std::vector<double> masses_;
  std::vector<Cut> cuts_;
  PhotonIsolation isolation_;
  LundCut lund_;
  std::optional<Expression> custom_;
};

}  // namespace ampforge::generator
