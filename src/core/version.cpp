#include "core/version.hpp"

namespace ampforge {

std::string_view version() { return AMPFORGE_VERSION; }

}  // namespace ampforge
