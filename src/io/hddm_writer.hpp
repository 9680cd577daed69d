#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <string>

#include "core/whole_file.hpp"

namespace ampforge::io {

struct HddmParticle {
  int geant_code = 0;
  int pdg = 0;
  int charge = 0;
  double mass = 0;                   ///< [GeV]
  std::array<double, 4> momentum{};  ///< E, px, py, pz [GeV].
};

/// Writes generated events in HDDM class "s", which the GlueX detector simulation reads.
/// Every vertex is at the origin, which asks the simulation to place it in the target.
class HddmWriter {
 public:
  HddmWriter(const std::filesystem::path& path, int run);

  /// `particles` are the beam, the target and then the products.
  void write(std::span<const HddmParticle> particles, double weight);
  void commit() { file_.commit(); }

 private:
  WholeFile file_;
  int run_;
  int events_ = 0;
  std::string record_;
};

}  // namespace ampforge::io
