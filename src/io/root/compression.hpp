#pragma once

#include <string>
#include <string_view>

namespace ampforge::io::root {

/// ROOT's number for what `compress` does: zlib at level 1.
constexpr int compression_setting = 101;

/// The `size` bytes that a record's zlib, LZMA, LZ4 or Zstandard blocks hold. Throws Damage.
[[nodiscard]] std::string decompress(std::string_view blocks, std::size_t size);

/// zlib blocks, or the bytes themselves where that is no longer.
[[nodiscard]] std::string compress(std::string_view bytes);

}  // namespace ampforge::io::root
