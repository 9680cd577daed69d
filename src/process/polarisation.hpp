#pragma once

#include "process/definition.hpp"

namespace ampforge::process {

/// What stands between the braces after a particle of this spin (2s + 1), in lower case. Throws InputError.
[[nodiscard]] Polarisation parse_polarisation(std::string_view text, int spin);

/// As in "{T}" or "{-1,0}"; empty for all helicities.
[[nodiscard]] std::string describe_polarisation(const Polarisation& helicities, int spin);

}  // namespace ampforge::process
