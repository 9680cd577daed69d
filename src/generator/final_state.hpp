#pragma once

#include <vector>

namespace ampforge::generator {

struct FinalParticle {
  int pdg = 0;
  double mass = 0;  ///< [GeV]
  bool from_decay = false;
};

/// A particle of a decay chain.
struct DecayedParticle {
  int pdg = 0;
  double mass = 0, width = 0;  ///< [GeV]
  unsigned products = 0;       ///< Bit i stands for final particle i.
};

/// The kinds of particles that cuts tell apart. Bit i stands for final particle i.
struct Kinds {
  Kinds(const std::vector<FinalParticle>& particles, int maxjetflavor);

  unsigned all = 0, jets = 0, b_quarks = 0, photons = 0, leptons = 0, neutrinos = 0;
};

/// The positions of the set bits, rising.
[[nodiscard]] std::vector<int> members_of(unsigned bits);

}  // namespace ampforge::generator
