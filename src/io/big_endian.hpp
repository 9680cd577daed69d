#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>

namespace ampforge::io {

static_assert(std::endian::native == std::endian::little);

template <class Number>
[[nodiscard]] Number swap_bytes(Number value) {
  if constexpr (sizeof(Number) == 8) {
    return std::bit_cast<Number>(__builtin_bswap64(std::bit_cast<std::uint64_t>(value)));
  } else if constexpr (sizeof(Number) == 4) {
    return std::bit_cast<Number>(__builtin_bswap32(std::bit_cast<std::uint32_t>(value)));
  } else if constexpr (sizeof(Number) == 2) {
    return std::bit_cast<Number>(__builtin_bswap16(std::bit_cast<std::uint16_t>(value)));
  } else {
    return value;
  }
}

template <class Number>
[[nodiscard]] Number load_big_endian(const char* bytes) {
  Number value{};
  std::memcpy(&value, bytes, sizeof value);
  return swap_bytes(value);
}

template <class Number>
void store_big_endian(char* bytes, Number value) {
  value = swap_bytes(value);
  std::memcpy(bytes, &value, sizeof value);
}

template <class... Numbers>
void append_big_endian(std::string& bytes, Numbers... values) {
  std::size_t at = bytes.size();
  bytes.resize(at + (sizeof values + ...));
  ((store_big_endian(&bytes[at], values), at += sizeof values), ...);
}

}  // namespace ampforge::io
