#pragma once

#include <string_view>

#include "generator/integrand.hpp"

namespace ampforge::generator {

/// Throws InputError, naming the pole and the cuts that would screen it.
[[noreturn]] void refuse_divergence(const model::Model& model, std::string_view process,
                                    const Integrand& integrand, const Pole& pole);

/// Throws InputError for the divergences that sampling is slow to find: a gluon or photon that the cuts let
/// go soft, and an internal particle without a width that can be on shell.
void refuse_hidden_divergences(const RunSetup& setup, std::string_view process, const Integrand& integrand);

}  // namespace ampforge::generator
