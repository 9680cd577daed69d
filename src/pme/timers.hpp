#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "pme/queue.hpp"

namespace ampforge::pme {

enum class Phase { move_atoms, sort, spread, halo, fft, transpose, solve, gather };

constexpr std::array<std::string_view, 8> phase_names{"move_atoms", "sort",      "spread", "halo",
                                                      "fft",        "transpose", "solve",  "gather"};
/// Indexed by Phase.
using PhaseSeconds = std::array<double, phase_names.size()>;

/// Adds up the time that a queue spends in each phase, without making the host wait.
class Timers {
 public:
  /// With no queue, nothing is timed.
  explicit Timers(Queue* queue) : queue_(queue) {}

  void start() {
    if (queue_ != nullptr) queue_->stamp();
  }

  /// The work since the last call belongs to `phase`.
  void lap(Phase phase) {
    if (queue_ == nullptr) return;
    queue_->stamp();
    laps_.push_back(phase);
  }

  /// Once the queue has been waited for.
  void collect() {
    if (queue_ == nullptr) return;
    const std::vector<double> intervals = queue_->take_intervals();
    for (std::size_t i = 0; i < laps_.size(); ++i) seconds_[static_cast<int>(laps_[i])] += intervals[i];
    laps_.clear();
  }

  [[nodiscard]] const PhaseSeconds& seconds() const { return seconds_; }

 private:
  Queue* queue_;
  std::vector<Phase> laps_;
  PhaseSeconds seconds_{};
};

}  // namespace ampforge::pme
