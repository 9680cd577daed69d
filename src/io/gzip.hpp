#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace ampforge::io {

[[nodiscard]] bool names_gzip(const std::filesystem::path& path);

/// One gzip member. A sequence of members is one gzip file (RFC 1952).
[[nodiscard]] std::string gzip(std::string_view text);

}  // namespace ampforge::io
