#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "io/big_endian.hpp"

namespace ampforge::io::root {

/// Bytes that break the format. Whoever knows the file and the place turns this into an InputError.
class Damage : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Reads numbers and strings in turn, never past the end.
class Cursor {
 public:
  explicit Cursor(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] std::size_t position() const { return position_; }
  [[nodiscard]] std::size_t left() const { return bytes_.size() - position_; }

  void seek(std::size_t position) {
    if (position > bytes_.size()) throw Damage("it points past its end");
    position_ = position;
  }

  std::string_view take(std::size_t count) {
    if (count > left()) throw Damage("it ends too early");
    position_ += count;
    return bytes_.substr(position_ - count, count);
  }

  template <class Number>
  Number read() {
    return load_big_endian<Number>(take(sizeof(Number)).data());
  }

  std::uint64_t read_address(bool wide) { return wide ? read<std::uint64_t>() : read<std::uint32_t>(); }

  std::string read_string() {
    const std::uint32_t length = read<std::uint8_t>();
    return std::string(take(length == UINT8_MAX ? read<std::uint32_t>() : length));
  }

 private:
  std::string_view bytes_;
  std::size_t position_ = 0;
};

inline void append_string(std::string& bytes, std::string_view text) {
  if (text.size() < UINT8_MAX) {
    append_big_endian(bytes, static_cast<std::uint8_t>(text.size()));
  } else {
    append_big_endian(bytes, std::uint8_t{UINT8_MAX}, static_cast<std::uint32_t>(text.size()));
  }
  bytes += text;
}

}  // namespace ampforge::io::root
