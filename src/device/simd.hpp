#pragma once

namespace ampforge::device {

/// `width` values that the compiler keeps in SIMD registers.
template <class Real, int width>
struct Simd {
  using Vector [[gnu::vector_size(width * sizeof(Real))]] = Real;
  /// The same in an array of Real, at any place. With g++, `auto` forgets that it may be unaligned.
  // A typedef, since clang drops the alignment of an alias.
  typedef Real InArray __attribute__((vector_size(width * sizeof(Real)), aligned(sizeof(Real))));
};

#ifdef __x86_64__
template <class Work>
[[gnu::target("avx2,fma"), gnu::flatten]] void run_with_avx2(const Work& work) {
  work();
}
#endif

/// Runs `work`, and all that it inlines, compiled for AVX2 if this CPU has it.
template <class Work>
void run_vectorised(const Work& work) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return run_with_avx2(work);
#endif
  work();
}

}  // namespace ampforge::device
