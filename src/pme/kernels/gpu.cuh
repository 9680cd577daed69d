// What the headers of this folder need in order to compile as CUDA or HIP. host.hpp gives them the same for
// CPUs.
#define AMPFORGE_KERNEL __device__ inline __attribute__((always_inline))
#define AMPFORGE_UNROLL _Pragma("unroll")
#define AMPFORGE_UNROLL_ROW _Pragma("unroll 4")

namespace ampforge::pme {

template <class T, int size>
struct Array {
  T elements[size];
  AMPFORGE_KERNEL T& operator[](int index) { return elements[index]; }
  AMPFORGE_KERNEL const T& operator[](int index) const { return elements[index]; }
};
using Int64 = long long;

/// The value of thread `lane` in this thread's group of `width`, which divides the execution width, 32 or 64.
template <class Real>
AMPFORGE_KERNEL Real shuffle(Real value, int lane, int width) {
#ifdef __HIP__
  return __shfl(value, lane, width);
#else
  return __shfl_sync(~0U, value, lane, width);
#endif
}

}  // namespace ampforge::pme
