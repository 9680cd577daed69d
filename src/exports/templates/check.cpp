// The self-check: compares this build with ampforge's own values.
#include <cstdio>
#include <exception>

#include "sample.hpp"

int main() try {
  using namespace exported_process;
  const auto device = start_device();
  MatrixElement matrix_element;
  double deviation = 0;
  // No count fills whole vectors or teams.
  for (const std::size_t count : {0, 1, 7 * reference_points}) {
    const Sample sample(count);
    matrix_element.evaluate(sample.events());
    deviation = std::max(deviation, sample.deviation());
  }
  const bool passed = deviation <= tolerance;
  std::printf("%s: the largest relative deviation is %.1e, and %.0e is allowed\n",
              passed ? "passed" : "FAILED", deviation, tolerance);
  return passed ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "check: %s\n", error.what());
  return 1;
}
