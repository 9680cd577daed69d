#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "backend/target.hpp"
#include "device/cuda.hpp"

namespace ampforge::backend {

/// Memory aligned for any vector instruction.
struct alignas(64) CacheLine {
  std::byte bytes[64];  // NOLINT(modernize-avoid-c-arrays): raw storage
};

/// One thread's line of work on a target. Launches and copies on it run in order.
class Queue {
 public:
  explicit Queue(Target target);

  [[nodiscard]] Target target() const { return target_; }
  /// Returns when everything queued has run.
  void wait() const;

  /// For back ends.
  [[nodiscard]] const device::cuda::Stream& stream() const { return *stream_; }
  /// Host memory.
  [[nodiscard]] void* scratch(std::size_t bytes);

 private:
  Target target_;
  std::optional<device::cuda::Stream> stream_;
  std::vector<CacheLine> scratch_;
};

/// Columns of doubles with a row per event, where a target's kernels can reach them. A table is a batch of
/// one column. On a GPU the host sees a copy, which `upload` and `download` keep in step; on a CPU they do
/// nothing.
class Batch {
 public:
  /// CPU kernels run whole vectors, so they may write up to this many rows past the last event.
  static constexpr std::size_t padding = 16;

  Batch(Target target, int columns, std::size_t capacity);
  /// A table, ready for use on any queue.
  Batch(const Queue& queue, std::span<const double> values);

  [[nodiscard]] std::span<double> column(int index) { return {host() + index * stride_, capacity_}; }
  [[nodiscard]] int columns() const { return columns_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  /// Copies the first `events` rows of all columns, or of `count` columns from `first`, and waits for the
  /// queue.
  void upload(const Queue& queue, std::size_t events, int first = 0, int count = -1);
  void download(const Queue& queue, std::size_t events, int first = 0, int count = -1);

  /// For back ends: the address that kernels use, and the doubles from one column to the next.
  [[nodiscard]] double* data() const { return data_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }

 private:
  double* host();
  void copy(const Queue& queue, double* to, const double* from, std::size_t events, int first,
            int count) const;

  int columns_;
  std::size_t capacity_;
  std::size_t stride_;
  std::vector<CacheLine> host_;
  device::cuda::Handle pinned_;
  device::cuda::Handle device_;
  double* data_ = nullptr;
};

}  // namespace ampforge::backend
