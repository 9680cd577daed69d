#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace ampforge::device {

/// The bytes stored for `key` under XDG_CACHE_HOME/ampforge, unless they are missing or damaged.
[[nodiscard]] std::optional<std::string> read_cache(std::string_view key);
/// Returns whether the bytes could be stored.
bool write_cache(std::string_view key, std::string_view bytes);

/// The bytes stored for `key`, or else those of `make`, which are then stored. A broken cache only costs
/// time.
[[nodiscard]] std::string cached(std::string_view key, const std::function<std::string()>& make);

}  // namespace ampforge::device
