#pragma once

#include <optional>
#include <string_view>

namespace ampforge::pwa {

struct Species {
  std::string_view names;  ///< In lower case, between spaces.
  int geant_code = 0;
  int pdg = 0;
  int charge = 0;
  double mass = 0;  ///< [GeV]
};

/// The species that a particle's name on a reaction line stands for, in any letter case. A label may follow,
/// as in `pi0_bachelor` or `Pi+2`.
[[nodiscard]] std::optional<Species> find_species(std::string_view name);

}  // namespace ampforge::pwa
