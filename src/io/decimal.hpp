#pragma once

#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>

#include "core/error.hpp"

// Numbers as text, several times as fast as std::to_chars, which would take half of a simple run's time.
namespace ampforge::io::decimal {

/// The bytes that `put` may touch.
constexpr std::size_t room = 32;

constexpr int lowest_exponent = -30;
constexpr int highest_exponent = 40;

/// The nearest doubles, near enough.
constexpr auto powers = [] {
  std::array<double, highest_exponent - lowest_exponent + 1> table{};
  long double power = 1;
  for (int exponent = 0; exponent <= highest_exponent; ++exponent, power *= 10) {
    table[exponent - lowest_exponent] = static_cast<double>(power);
    if (-exponent >= lowest_exponent) table[-exponent - lowest_exponent] = static_cast<double>(1 / power);
  }
  return table;
}();

constexpr double power_of_ten(int exponent) { return powers[exponent - lowest_exponent]; }

/// The eight digits of a number below 1e8, one a byte, the first lowest. Each step halves all groups at once.
constexpr std::uint64_t digits_of(std::uint64_t number) {
  const std::uint64_t fours = number / 10000 | number % 10000 << 32U;
  const std::uint64_t hundreds = fours * 10486 >> 20U & 0x7F'0000'007FU;
  const std::uint64_t twos = hundreds | (fours - 100 * hundreds) << 16U;
  const std::uint64_t tens = twos * 103 >> 10U & 0x000F'000F'000F'000FU;
  return tens | (twos - 10 * tens) << 8U;
}

/// As %.11g or %.8g prints it, but for the last digit of a number within rounding of a tie. Returns the end.
template <int Digits>
requires(Digits >= 8 && Digits < 16 && std::endian::native == std::endian::little) char* put(char* out,
                                                                                             double value) {
  const double size = std::abs(value);
  if (!(size >= 1e-28 && size < power_of_ten(Digits - 1))) {
    if (value == 0) return *out = '0', out + 1;
    if (!std::isfinite(value)) throw RunError("an event holds the number {}; no file is written", value);
    return std::to_chars(out, out + room, value, std::chars_format::general, Digits).ptr;
  }
  *out = '-';
  out += value < 0 ? 1 : 0;
  // 1233 / 4096 is log10(2).
  int exponent = (static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52U) - 1023) * 1233 >> 12;
  exponent += size >= power_of_ten(exponent + 1) ? 1 : 0;
  // Adding 2^52 rounds to a whole number, which is then the mantissa.
  const auto rounded = [](double number) {
    return std::bit_cast<std::uint64_t>(number + 0x1p52) << 12U >> 12U;
  };
  std::uint64_t scaled = rounded(size * power_of_ten(Digits - 1 - exponent));
  if (scaled == static_cast<std::uint64_t>(power_of_ten(Digits))) scaled /= 10, ++exponent;

  __extension__ using Wide = unsigned __int128;
  const std::uint64_t last = digits_of(scaled % 100'000'000);
  const std::uint64_t first = Digits == 8 ? 0 : digits_of(scaled / 100'000'000);
  const int count = Digits - (last != 0 ? std::countl_zero(last) : 64 + std::countl_zero(first)) / 8;
  constexpr std::uint64_t zeros = 0x3030'3030'3030'3030U;
  const Wide text = (Wide{last + zeros} << 64U | (first + zeros)) >> 8 * (16 - Digits);

  if (exponent < 0 && exponent >= -4) {
    std::memcpy(out, "0.00000", 8);
    std::memcpy(out + 1 - exponent, &text, sizeof text);
    return out + 1 - exponent + count;
  }
  const int whole = exponent < 0 ? 1 : exponent + 1;
  const Wide fraction = text >> 8 * whole;
  std::memcpy(out, &text, sizeof text);
  out[whole] = '.';
  std::memcpy(out + whole + 1, &fraction, sizeof fraction);
  out += count > whole ? count + 1 : whole;
  if (exponent >= 0) return out;
  const std::array tail{'e', '-', static_cast<char>('0' - exponent / 10),
                        static_cast<char>('0' - exponent % 10)};
  std::memcpy(out, tail.data(), tail.size());
  return out + tail.size();
}

}  // namespace ampforge::io::decimal
