#pragma once

#include <array>
#include <optional>

#include "graph/integer.hpp"

namespace ampforge::sampling {

using graph::Integer;
using graph::Real;

/// Philox4x32-10 on traced integers, each of which holds a word in its low 32 bits.
/// Source: J. Salmon et al., "Parallel random numbers: as easy as 1, 2, 3", SC11.
[[nodiscard]] std::array<Integer, 4> philox(std::array<Integer, 4> counter, std::array<Integer, 2> key);

/// The random numbers of one trial. They are a function of the seed, the stream (below 2^32; one for each
/// purpose) and the trial's number alone, so any trial can be made again, on any thread or device.
class RandomStream {
 public:
  RandomStream(const Integer& seed, const Integer& stream, const Integer& trial)
      : key_{seed, seed >> 32}, counter_{trial, trial >> 32, stream, 0} {}

  /// Uniform in (0, 1), with 52 random bits.
  Real operator()();

 private:
  std::array<Integer, 2> key_;
  std::array<Integer, 4> counter_;
  std::optional<Real> spare_;
};

}  // namespace ampforge::sampling
