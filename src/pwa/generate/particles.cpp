#include "pwa/generate/particles.hpp"

#include <array>

#include "core/text.hpp"

namespace ampforge::pwa {
namespace {

// Masses from the Particle Data Group; GEANT 3 codes as GlueX uses them.
constexpr std::array all_species{Species{"gamma photon beam", 1, 22, 0, 0},
                                 Species{"e+ positron", 2, -11, 1, 0.000510999},
                                 Species{"e- electron", 3, 11, -1, 0.000510999},
                                 Species{"mu+ muonplus", 5, -13, 1, 0.105658},
                                 Species{"mu- muonminus", 6, 13, -1, 0.105658},
                                 Species{"pi0", 7, 111, 0, 0.1349768},
                                 Species{"pi+ piplus pip", 8, 211, 1, 0.13957039},
                                 Species{"pi- piminus pim", 9, -211, -1, 0.13957039},
                                 Species{"kl klong", 10, 130, 0, 0.497611},
                                 Species{"k+ kplus kp", 11, 321, 1, 0.493677},
                                 Species{"k- kminus km", 12, -321, -1, 0.493677},
                                 Species{"n neutron", 13, 2112, 0, 0.93956542},
                                 Species{"p proton", 14, 2212, 1, 0.93827209},
                                 Species{"pbar antiproton", 15, -2212, -1, 0.93827209},
                                 Species{"ks kshort", 16, 310, 0, 0.497611},
                                 Species{"eta", 17, 221, 0, 0.547862},
                                 Species{"lambda", 18, 3122, 0, 1.115683},
                                 Species{"sigma+ sigmaplus", 19, 3222, 1, 1.18937},
                                 Species{"sigma0", 20, 3212, 0, 1.192642},
                                 Species{"sigma- sigmaminus", 21, 3112, -1, 1.197449},
                                 Species{"omega", 33, 223, 0, 0.78266},
                                 Species{"eta' etaprime etap", 35, 331, 0, 0.95778}};

bool matches(std::string_view name, std::string_view known) {
  if (!name.starts_with(known)) return false;
  const std::string_view label = name.substr(known.size());
  // A long number is a mass, as in eta1295, and so another particle.
  return label.empty() || label[0] == '_' || (label.size() == 1 && label[0] >= '1' && label[0] <= '9');
}

}  // namespace

std::optional<Species> find_species(std::string_view name) {
  const std::string lower = lowercase(name);
  for (const Species& species : all_species) {
    for (const std::string_view known : split_words(species.names)) {
      if (matches(lower == "eta_prime" ? "etaprime" : std::string_view(lower), known)) return species;
    }
  }
  return std::nullopt;
}

}  // namespace ampforge::pwa
