#pragma once

#include <optional>
#include <string>

#include "io/root/file.hpp"
#include "pwa/config/script.hpp"

namespace ampforge::pwa {

/// Energies in GeV and lengths in m. The defaults are those of a beam file.
struct BeamSettings {
  double electron_energy = 11.6;
  double coherent_edge = 8.8;
  double low_energy = 3;
  double high_energy = 11.6;
  double radiator_thickness = 50e-6;
  double collimator_diameter = 0.005;
  double collimator_distance = 76;
  std::string flux_file;  ///< A ROOT file whose histogram replaces the computed spectrum.
  std::string flux_histogram;
};

[[nodiscard]] BeamSettings read_beam_file(const std::string& path, Warnings& warnings);

/// Photons in each bin of energy. The computed spectrum is in photons per electron and unit of k/E.
[[nodiscard]] io::root::Histogram photon_flux(const BeamSettings& beam);

}  // namespace ampforge::pwa
