#pragma once

#include <string_view>

namespace ampforge {

[[nodiscard]] std::string_view version();

}  // namespace ampforge
