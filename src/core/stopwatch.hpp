#pragma once

#include <chrono>
#include <utility>

namespace ampforge {

/// For reports alone: no result may depend on a clock.
class Stopwatch {
 public:
  /// Seconds of wall time since the start or the last lap.
  double lap() {
    const Clock::time_point start = std::exchange(last_, Clock::now());
    return std::chrono::duration<double>(last_ - start).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point last_ = Clock::now();
};

}  // namespace ampforge
