#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>

/// What the headers of this folder need in order to compile for the CPU. gpu.cuh gives them the same for
/// GPUs.
#define AMPFORGE_KERNEL inline
#define AMPFORGE_UNROLL _Pragma("GCC unroll 16")
#define AMPFORGE_UNROLL_ROW

namespace ampforge::pme {

template <class T, std::size_t size>
using Array = std::array<T, size>;
using Int64 = std::int64_t;

using std::erfc;
using std::exp;
using std::fabs;
using std::floor;
using std::sqrt;

}  // namespace ampforge::pme
