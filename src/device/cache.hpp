#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace ampforge::device {

/// The bytes stored for `key` under XDG_CACHE_HOME/ampforge, or else those of `make`, which are then stored.
/// A damaged entry is made again, and a cache that cannot be written only costs time.
[[nodiscard]] std::string cached(std::string_view key, const std::function<std::string()>& make);

}  // namespace ampforge::device
