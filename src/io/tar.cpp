#include "io/tar.hpp"

#include <fmt/core.h>

#include <ctime>

namespace ampforge::io {

std::string tar(std::span<const TarEntry> entries) {
  constexpr std::size_t block = 512;
  std::string archive;
  for (const auto& [name, bytes, is_executable] : entries) {
    std::string header(block, '\0');
    const auto set = [&](std::size_t place, std::string_view text) {
      header.replace(place, text.size(), text);
    };
    set(0, name);
    set(100, is_executable ? "0000755" : "0000644");
    set(108, "0000000");  // The owner and the group.
    set(116, "0000000");
    set(124, fmt::format("{:011o}", bytes.size()));
    set(136, fmt::format("{:011o}", std::time(nullptr)));
    set(148, "        0");  // Blanks stand for the checksum while it is formed; then the type.
    set(257, "ustar");
    set(263, "00");
    unsigned sum = 0;
    for (const unsigned char byte : header) sum += byte;
    set(148, fmt::format("{:06o}", sum) + '\0');
    archive.append(header).append(bytes).append(-bytes.size() % block, '\0');
  }
  return archive.append(2 * block, '\0');
}

}  // namespace ampforge::io
