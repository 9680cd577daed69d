#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace ampforge::io {

[[nodiscard]] bool names_gzip(const std::filesystem::path& path);

/// One gzip member. A sequence of members is one gzip file (RFC 1952).
[[nodiscard]] std::string gzip(std::string_view text);

/// The same compression as a zlib stream (RFC 1950).
[[nodiscard]] std::string zlib_pack(std::string_view bytes);
/// Whether `packed` is a sound zlib stream that fills `plain` exactly.
[[nodiscard]] bool zlib_unpack(std::string_view packed, std::span<char> plain);

}  // namespace ampforge::io
