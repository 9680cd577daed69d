#pragma once

#include <filesystem>
#include <span>

#include "pwa/amplitudes/factor.hpp"

namespace ampforge::pwa {

/// AmpTools' value of pi in normalisations, which is part of its amplitudes' definition.
constexpr double amptools_pi = 3.1416;

/// The built-in classes, and those of the plug-ins, which replace any of the same name.
[[nodiscard]] Classes load_classes(std::span<const std::filesystem::path> plug_ins = {});

void add_small_factors(Classes& classes);
void add_pion_waves(Classes& classes);
void add_reflectivity_waves(Classes& classes);

}  // namespace ampforge::pwa
