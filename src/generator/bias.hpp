#pragma once

#include <string>

#include "generator/settings.hpp"

namespace ampforge::generator {

/// The expression that events are drawn in proportion to, beyond their cross section, and that their weights
/// are divided by. Empty for none. Throws InputError.
[[nodiscard]] std::string bias_expression(const Settings& settings);

[[nodiscard]] Settings without_bias(Settings settings);

}  // namespace ampforge::generator
