#pragma once

#include <array>
#include <string>

// The branch names of GlueX's `kin` tree and of FSRoot's flat one, for E, px, py and pz.
namespace ampforge::pwa {

constexpr const char* kin_count_branch = "NumFinalState";
constexpr std::array kin_beam_branches{"E_Beam", "Px_Beam", "Py_Beam", "Pz_Beam"};
constexpr std::array kin_final_branches{"E_FinalState", "Px_FinalState", "Py_FinalState", "Pz_FinalState"};

inline std::string fsroot_branch(std::size_t particle, std::size_t component) {
  constexpr std::array names{"EnP", "PxP", "PyP", "PzP"};
  return names[component] + (particle == 0 ? "B" : std::to_string(particle));
}

}  // namespace ampforge::pwa
