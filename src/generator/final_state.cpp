#include "generator/final_state.hpp"

#include <bit>
#include <cstdlib>

namespace ampforge::generator {

Kinds::Kinds(const std::vector<FinalParticle>& particles, int maxjetflavor) {
  for (unsigned bit = 1; const FinalParticle& particle : particles) {
    const int code = std::abs(particle.pdg);
    all |= bit;
    if (code <= maxjetflavor || code == 21) jets |= bit;
    if (code > maxjetflavor && code <= 5) b_quarks |= bit;
    if (code == 22) photons |= bit;
    if (code == 11 || code == 13 || code == 15) leptons |= bit;
    if (code == 12 || code == 14 || code == 16) neutrinos |= bit;
    bit <<= 1U;
  }
}

std::vector<int> members_of(unsigned bits) {
  std::vector<int> members;
  for (; bits != 0; bits &= bits - 1) members.push_back(std::countr_zero(bits));
  return members;
}

}  // namespace ampforge::generator
