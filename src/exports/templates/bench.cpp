// Usage: bench [EVENTS [SECONDS]]. Times calls of so many events that are already on the device.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <exception>

#include "sample.hpp"

namespace {

using namespace exported_process;

/// Repeats the call for at least so long, after one that is not timed.
double seconds_per_call(MatrixElement& matrix_element, const Sample& sample, double seconds) {
  matrix_element.evaluate(sample.events());
  const auto start = std::chrono::steady_clock::now();
  for (int calls = 1;; ++calls) {
    matrix_element.evaluate(sample.events());
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    if (spent.count() >= seconds) return spent.count() / calls;
  }
}

/// Enough for a call to take 5 ms, or to fill a GPU many times over.
long long suitable_events(MatrixElement& matrix_element) {
  long long events = 1 << 8;
  while (events < 1 << 22 && seconds_per_call(matrix_element, Sample(events), 0) < 5e-3) events *= 4;
  return events;
}

}  // namespace

int main(int argc, char** argv) try {
  const auto device = start_device();
  MatrixElement matrix_element;
  char* rest = nullptr;
  const long long events = argc > 1 ? std::strtoll(argv[1], &rest, 10) : suitable_events(matrix_element);
  const double seconds = argc > 2 ? std::atof(argv[2]) : 1;
  if (events <= 0 || (rest != nullptr && *rest != '\0') || !(seconds > 0) || argc > 3) {
    std::fprintf(stderr, "usage: bench [EVENTS [SECONDS]], both positive, as in: bench 65536 0.5\n");
    return 2;
  }
  const Sample sample(events);
  const double rate = static_cast<double>(events) / seconds_per_call(matrix_element, sample, seconds);
  const double deviation = sample.deviation();
  std::printf("events_per_call %lld\nmatrix_elements_per_second %.4e\ndeviation %.1e\n", events, rate,
              deviation);
  return deviation <= tolerance ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "bench: %s\n", error.what());
  return 1;
}
