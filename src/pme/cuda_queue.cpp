#include "pme/cuda_queue.hpp"

#include "pme/kernels/tiles.hpp"

namespace ampforge::pme {

void CudaQueue::clear(void* memory, std::size_t bytes) {
  if (bytes > 0)
    device::cuda::call("cuMemsetD8Async", memory, static_cast<unsigned char>(0), bytes, stream());
}

void CudaQueue::sum_tiles(Precision precision, const TileSums& sums) {
  launch(precision == Precision::f32 ? sum_tiles_f32_ : sum_tiles_f64_, sums.count, sums);
}

void CudaQueue::follow(Queue& other) {
  followed_.record(dynamic_cast<CudaQueue&>(other).stream_);
  followed_.hold_back(stream_);
}

void CudaQueue::stamp() {
  if (stamps_used_ == stamps_.size()) stamps_.emplace_back(device::cuda::Event::Use::timing);
  stamps_[stamps_used_++].record(stream_);
}

std::vector<double> CudaQueue::take_intervals() {
  std::vector<double> seconds;
  for (std::size_t i = 1; i < stamps_used_; ++i) seconds.push_back(stamps_[i].seconds_since(stamps_[i - 1]));
  stamps_used_ = 0;
  return seconds;
}

void CudaQueue::submit(bool same_as_last, const std::function<void()>& work) {
  if (!same_as_last) {
    replay_.reset();
    return work();
  }
  if (!replay_) replay_.emplace(stream_, work);
  replay_->launch(stream_);
}

}  // namespace ampforge::pme
