#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "pwa/config/configuration.hpp"
#include "pwa/generate/beam.hpp"
#include "pwa/generate/particles.hpp"

namespace ampforge::pwa {

/// What the user asks of the production. Whatever is left out takes the default of the reaction's generator.
/// Energies and masses are in GeV.
struct ProductionRequest {
  std::optional<double> low_mass, high_mass;
  std::optional<double> slope;  ///< Of exp(-slope |t - t_min|) [GeV^-2].
  double low_t = 0;             ///< Cuts on |t| [GeV^2].
  double high_t = std::numeric_limits<double>::infinity();
  std::string mass_shape;  ///< flat or raubold-lynch.
  std::string beam_file;
  std::optional<double> electron_energy, coherent_edge, low_energy, high_energy;
  std::vector<std::string> particles;  ///< A name or a mass for the recoil and each meson.
};

/// gamma p -> recoil + X, and X -> mesons.
struct Production {
  std::vector<Species> particles;  ///< The beam, the recoil and the mesons.
  Species target;
  io::root::Histogram flux;
  double low_mass, high_mass;
  double slope;
  double low_t, high_t;
  /// Whether the mass of X follows the mean Raubold-Lynch weight, as in gen_5pi, in place of being flat.
  bool is_raubold_lynch;

  [[nodiscard]] std::vector<double> meson_masses() const;
};

[[nodiscard]] Production resolve_production(const ProductionRequest& request,
                                            const Configuration& configuration, const Reaction& reaction,
                                            Warnings& warnings);

}  // namespace ampforge::pwa
