#pragma once

#include <span>
#include <string>
#include <string_view>

namespace ampforge::io {

struct TarEntry {
  std::string_view name;  ///< Shorter than 100 bytes.
  std::string_view bytes;
  bool is_executable = false;
};

/// An archive in the ustar format. Source: POSIX.1-2017, pax.
[[nodiscard]] std::string tar(std::span<const TarEntry> entries);

}  // namespace ampforge::io
