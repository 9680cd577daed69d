#include "backend/batch.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace ampforge::backend {
namespace {

std::size_t lines_for(std::size_t bytes) { return (bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine); }

/// An odd multiple of the padding, so that the columns of one event do not compete for one cache set.
std::size_t stride_for(std::size_t capacity) {
  return ((capacity + Batch::padding - 1) / Batch::padding | 1U) * Batch::padding;
}

}  // namespace

Queue::Queue(Target target) : target_(target) {
  if (target == Target::cuda) stream_.emplace();
}

void Queue::wait() const {
  if (stream_) stream_->synchronise();
}

void* Queue::scratch(std::size_t bytes) {
  if (scratch_.size() < lines_for(bytes)) scratch_.resize(lines_for(bytes));
  return scratch_.data();
}

Batch::Batch(Target target, int columns, std::size_t capacity)
    : columns_(columns), capacity_(capacity), stride_(stride_for(capacity)) {
  if (target == Target::cuda) device_ = device::cuda::allocate(columns_ * stride_ * sizeof(double));
  data_ = device_ ? static_cast<double*>(device_.get()) : host();
}

Batch::Batch(const Queue& queue, std::span<const double> values) : Batch(queue.target(), 1, values.size()) {
  std::ranges::copy(values, host());
  upload(queue, values.size());
}

double* Batch::host() {
  if (device_) {
    if (!pinned_) pinned_ = device::cuda::allocate_pinned(columns_ * stride_ * sizeof(double));
    return static_cast<double*>(pinned_.get());
  }
  if (host_.empty()) host_.resize(lines_for(columns_ * stride_ * sizeof(double)));
  return reinterpret_cast<double*>(host_.data());
}

void Batch::copy(const Queue& queue, double* to, const double* from, std::size_t events, int first,
                 int count) const {
  const int end = count < 0 ? columns_ : first + count;
  AMPFORGE_EXPECT(events <= capacity_ && end <= columns_);
  if (!device_) return;
  for (int index = first; index < end; ++index) {
    queue.stream().copy(to + index * stride_, from + index * stride_, events * sizeof(double));
  }
  queue.wait();
}

void Batch::upload(const Queue& queue, std::size_t events, int first, int count) {
  copy(queue, data_, host(), events, first, count);
}

void Batch::download(const Queue& queue, std::size_t events, int first, int count) {
  copy(queue, host(), data_, events, first, count);
}

}  // namespace ampforge::backend
