#pragma once

#include "device/simd.hpp"
#include "pme/kernels/atoms.hpp"

/// The lanes of kernels/atoms.hpp on a CPU.
namespace ampforge::pme {

/// One atom to a vector.
template <class Real, int mesh_order>
struct SimdLanes {
  static constexpr int order = mesh_order;
  static constexpr int width = lane_count(order);
  using Value = typename device::Simd<Real, width>::Vector;
  using InArray = typename device::Simd<Real, width>::InArray;

  static Value load(const Real* values) { return *reinterpret_cast<const InArray*>(values); }
  static Value load_row(const Real* row) { return load(row); }
  static Real pick(const Value& value, int lane) { return value[lane]; }

  static void add_to(Real* row, const Value& value) { *reinterpret_cast<InArray*>(row) += value; }
  [[gnu::noinline]] static void add_to(Int64* row, const Value& value) {
    for (int lane = 0; lane < order; ++lane) {
      row[lane] = static_cast<Int64>(static_cast<std::uint64_t>(row[lane]) + to_fixed_point(value[lane]));
    }
  }

  static Array<Real, 4> totals(const Value& a, const Value& b, const Value& c, const Value& d) {
    const Four sums = add_pairs(add_pairs(fold(a), fold(b)), add_pairs(fold(c), fold(d)));
    return {sums[0], sums[1], sums[2], sums[3]};
  }

 private:
  using Four = typename device::Simd<Real, 4>::Vector;

  static Four fold(const Value& v) {
    if constexpr (width == 4) {
      return v;
    } else {
      return __builtin_shufflevector(v, v, 0, 1, 2, 3) + __builtin_shufflevector(v, v, 4, 5, 6, 7);
    }
  }
  static Four add_pairs(const Four& a, const Four& b) {
    return __builtin_shufflevector(a, b, 0, 2, 4, 6) + __builtin_shufflevector(a, b, 1, 3, 5, 7);
  }
};

/// Two atoms to a vector, for gathering short rows of floats, which would leave half of it empty.
template <int mesh_order>
struct PairedLanes {
  static constexpr int order = mesh_order;
  using Half = SimdLanes<float, order>;
  using Value = device::Simd<float, 8>::Vector;

  struct Stencils {
    const float* first;
    const float* second;
    Stencils operator+(int offset) const { return {first + offset, second + offset}; }
  };

  static Value both(float first, float second) {
    return join(typename Half::Value{first, first, first, first},
                typename Half::Value{second, second, second, second});
  }
  static Value load(const float* values) { return load_row({values, values}); }
  static Value load_row(const Stencils& rows) {
    return join(Half::load(rows.first), Half::load(rows.second));
  }

  static Value pick(const Value& v, int lane) {
    switch (lane) {
      case 0: return __builtin_shufflevector(v, v, 0, 0, 0, 0, 4, 4, 4, 4);
      case 1: return __builtin_shufflevector(v, v, 1, 1, 1, 1, 5, 5, 5, 5);
      case 2: return __builtin_shufflevector(v, v, 2, 2, 2, 2, 6, 6, 6, 6);
      default: return __builtin_shufflevector(v, v, 3, 3, 3, 3, 7, 7, 7, 7);
    }
  }

  /// The first atom's four, and then the second's.
  static Value totals(const Value& a, const Value& b, const Value& c, const Value& d) {
    return add_pairs(add_pairs(a, b), add_pairs(c, d));
  }

 private:
  static Value join(const typename Half::Value& a, const typename Half::Value& b) {
    return __builtin_shufflevector(a, b, 0, 1, 2, 3, 4, 5, 6, 7);
  }
  static Value add_pairs(const Value& a, const Value& b) {
    return __builtin_shufflevector(a, b, 0, 2, 8, 10, 4, 6, 12, 14) +
           __builtin_shufflevector(a, b, 1, 3, 9, 11, 5, 7, 13, 15);
  }
};

}  // namespace ampforge::pme
