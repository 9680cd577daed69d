#pragma once

#include <string_view>
#include <vector>

namespace ampforge::script {

constexpr std::size_t max_scan_points = 100'000;

/// The numbers of a Python list, such as `[170, 175]`, `range(100, 500, 50)` or `[10**i for i in range(3)]`.
/// It is parsed, never executed: it can hold arithmetic, comparisons and a few functions, and nothing else.
/// Throws InputError.
[[nodiscard]] std::vector<double> scan_values(std::string_view expression);

}  // namespace ampforge::script
