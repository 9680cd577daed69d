#pragma once

#include <array>
#include <cstddef>
#include <numeric>

namespace ampforge::pwa {

/// The sum of `term(i)` for i below `count`, in a fixed order that the compiler can turn into vector code.
template <class Term>
[[nodiscard]] double sum_over(std::size_t count, const Term& term) {
  constexpr std::size_t lanes = 8;
  std::array<double, lanes> partial{};
  std::size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < lanes; ++lane) partial[lane] += term(i + lane);
  }
  double rest = 0;
  for (; i < count; ++i) rest += term(i);
  return std::accumulate(partial.begin(), partial.end(), rest);
}

}  // namespace ampforge::pwa
