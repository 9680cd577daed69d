#pragma once

#include <span>
#include <vector>

#include "pme/parameters.hpp"
#include "pme/system.hpp"

namespace ampforge::pme {

/// Everything in the Ewald sum but the mesh, for some atoms. Energies [kJ/mol] and virial are those atoms'
/// shares.
struct RealSpace {
  double pairs = 0;       ///< Within the cutoff, over all images.
  double excluded = 0;    ///< Takes the excluded pairs out of the mesh's energy.
  double self = 0;        ///< Takes each charge's own cloud out of it.
  double background = 0;  ///< Of the uniform charge that makes the cell neutral.
  Matrix3 virial{};
  std::vector<double> forces;      ///< [kJ/mol/nm]
  std::vector<double> potentials;  ///< [kJ/mol/e] dE/dq.

  [[nodiscard]] double energy() const { return pairs + excluded + self + background; }
};

/// On the CPU, in double, with the same bits for any number of threads. `whole` comes from `whole_system`.
/// Throws InputError for a bad cutoff, and for two charges at one place that are not excluded.
[[nodiscard]] RealSpace real_space(const System& whole, const Parameters& parameters,
                                   std::span<const int> atoms);

}  // namespace ampforge::pme
