#pragma once

#include <array>

#include "generator/settings.hpp"
#include "process/definition.hpp"

namespace ampforge::generator {

struct Beam {
  int pdg = 0;        ///< Of the beam itself: 2212 or -2212 for a hadron.
  double energy = 0;  ///< [GeV]
  double mass = 0;    ///< [GeV]; hadrons count as massless.
  bool hadron = false;
  double polarisation = 0;   ///< From -1, left-handed, to 1.
  bool fixed_scale = false;  ///< Its factorisation scale is.

  bool operator==(const Beam&) const = default;
};

/// Two beams along z, the first moving forwards, or one particle at rest that decays.
struct Beams {
  std::array<Beam, 2> sides;
  bool is_decay = false;

  /// In the beams' rest frame [GeV].
  [[nodiscard]] double energy() const;
  /// The exponential of that frame's rapidity in the laboratory.
  [[nodiscard]] double boost() const;
  [[nodiscard]] int hadrons() const { return (sides[0].hadron ? 1 : 0) + (sides[1].hadron ? 1 : 0); }
};

/// Whether a proton holds it.
[[nodiscard]] bool is_parton(int pdg);

/// The PDG code whose density in a proton is that of the particle in this hadron.
[[nodiscard]] int code_in_proton(const model::Model& model, const Beam& hadron, int particle);

/// Throws InputError if the beams cannot supply the process's incoming particles.
[[nodiscard]] Beams make_beams(const model::Model& model, const process::Definition& definition,
                               const Settings& settings);

}  // namespace ampforge::generator
