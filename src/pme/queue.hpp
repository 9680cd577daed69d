#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace ampforge::pme {

struct TileSums;

enum class Device { cpu, cuda };
enum class Precision { f32, f64 };

template <class Real>
constexpr Precision precision_of = sizeof(Real) == sizeof(float) ? Precision::f32 : Precision::f64;

[[nodiscard]] constexpr std::size_t bytes_of(Precision precision) {
  return precision == Precision::f32 ? sizeof(float) : sizeof(double);
}

/// Memory from a Queue.
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::shared_ptr<void> memory) : memory_(std::move(memory)) {}

  template <class T = void>
  [[nodiscard]] T* data() const {
    return static_cast<T*>(memory_.get());
  }

 private:
  std::shared_ptr<void> memory_;
};

/// Memory on one device, and work that runs there in order: at once on the CPU, later on a GPU.
class Queue {
 public:
  Queue() = default;
  Queue(const Queue&) = delete;
  Queue& operator=(const Queue&) = delete;
  virtual ~Queue() = default;

  [[nodiscard]] virtual Device device() const = 0;
  /// The CUstream, for the caller's own kernels. Null on the CPU.
  [[nodiscard]] virtual void* stream() const = 0;

  /// Not initialised.
  [[nodiscard]] virtual Buffer allocate(std::size_t bytes) = 0;
  /// Host memory that this device's kernels can reach too. Not initialised.
  [[nodiscard]] virtual Buffer allocate_on_host(std::size_t bytes) = 0;

  /// Within or between the memories of the host and the device.
  virtual void copy(void* to, const void* from, std::size_t bytes) = 0;
  virtual void clear(void* memory, std::size_t bytes) = 0;
  virtual void sum_tiles(Precision precision, const TileSums& sums) = 0;

  /// Later work here waits for the work that `other`, a queue of the same device, holds now. The host does
  /// not.
  virtual void follow(Queue& other) = 0;
  /// The host waits for all work.
  virtual void wait() = 0;

  /// Notes the time at which the work so far is done.
  virtual void stamp() = 0;
  /// After `wait`: the seconds between successive stamps, which are then forgotten.
  [[nodiscard]] virtual std::vector<double> take_intervals() = 0;

  /// Calls `work`, which only queues. With `same_as_last`, it would queue just what it did in the last call,
  /// and a GPU may replay that instead.
  virtual void submit(bool same_as_last, const std::function<void()>& work) = 0;

  /// A buffer with these values, ready on return.
  template <class T>
  [[nodiscard]] Buffer upload(const std::vector<T>& values) {
    Buffer buffer = allocate(values.size() * sizeof(T));
    copy(buffer.data(), values.data(), values.size() * sizeof(T));
    wait();
    return buffer;
  }
};

/// Device memory for a size that changes a little from step to step.
class GrowingBuffer {
 public:
  /// The contents are lost if it grows.
  [[nodiscard]] void* at_least(Queue& queue, std::size_t bytes) {
    if (bytes > capacity_) {
      buffer_ = queue.allocate(bytes + bytes / 8);
      capacity_ = bytes + bytes / 8;
    }
    return data();
  }
  [[nodiscard]] void* data() const { return buffer_.data(); }

 private:
  Buffer buffer_;
  std::size_t capacity_ = 0;
};

/// Throws InputError for a GPU that cannot be used.
[[nodiscard]] std::shared_ptr<Queue> make_queue(Device device);

}  // namespace ampforge::pme
