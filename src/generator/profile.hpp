#pragma once

#include <functional>

#include "generator/benchmark.hpp"

namespace ampforge::generator {

/// One measurement of a sweep.
struct ProfilePoint {
  std::string sweep;
  int value = 0;
  BenchmarkResult result;
};

/// Sweeps one choice after another, each from the best tuning so far, and returns the best result.
/// `report` gets every measurement as it is made; each lasts for roughly `seconds`.
[[nodiscard]] BenchmarkResult profile(const Benchmark& benchmark, double seconds,
                                      const std::function<void(const ProfilePoint&)>& report);

/// Fused multiply-adds per second that the threads in use, or the GPU, reach on values in registers.
[[nodiscard]] double peak_operations(backend::Target target, graph::Type type);

}  // namespace ampforge::generator
