#pragma once

#include <functional>

#include "device/cuda.hpp"

/// Ordering, timing and replay of the work in CUDA streams.
namespace ampforge::device::cuda {

/// A point in a stream.
class Event {
 public:
  enum class Use { ordering, timing };
  explicit Event(Use use = Use::ordering);

  /// Moves the point behind the work that `stream` holds now.
  void record(const Stream& stream) const;
  /// What `stream` gets from now on waits for the point. The host does not.
  void hold_back(const Stream& stream) const;
  /// Both must be timing events that have been reached.
  [[nodiscard]] double seconds_since(const Event& earlier) const;

 private:
  Handle handle_;
};

/// A sequence of launches that is queued in one call, at less cost than its parts.
class Replay {
 public:
  /// Records, and does not run, what `work` puts into `stream`. It must not allocate or wait.
  Replay(const Stream& stream, const std::function<void()>& work);
  void launch(const Stream& stream) const;

 private:
  Handle handle_;
};

}  // namespace ampforge::device::cuda
