#pragma once

#include <array>
#include <optional>

#include "device/cuda.hpp"
#include "device/cuda_order.hpp"
#include "pme/gpu_source.hpp"
#include "pme/queue.hpp"

namespace ampforge::pme {

/// A CUDA stream.
class CudaQueue final : public Queue {
 public:
  [[nodiscard]] Device device() const override { return Device::cuda; }
  [[nodiscard]] void* stream() const override { return stream_.handle(); }

  Buffer allocate(std::size_t bytes) override { return Buffer(device::cuda::allocate(bytes)); }
  Buffer allocate_on_host(std::size_t bytes) override { return Buffer(device::cuda::allocate_pinned(bytes)); }

  void copy(void* to, const void* from, std::size_t bytes) override { stream_.copy(to, from, bytes); }
  void clear(void* memory, std::size_t bytes) override;
  void sum_tiles(Precision precision, const TileSums& sums) override;

  void follow(Queue& other) override;
  void wait() override { stream_.synchronise(); }

  void stamp() override;
  std::vector<double> take_intervals() override;
  void submit(bool same_as_last, const std::function<void()>& work) override;

  /// Blocks have `gpu_block_threads` threads.
  template <class... Args>
  void launch(const device::cuda::Function& kernel, std::size_t blocks, Args... args) {
    std::array<void*, sizeof...(Args)> arguments{&args...};
    if (blocks > 0) kernel.launch(stream_, {static_cast<unsigned>(blocks), gpu_block_threads}, arguments);
  }

 private:
  device::cuda::Stream stream_;
  device::cuda::Event followed_;
  std::vector<device::cuda::Event> stamps_;
  std::size_t stamps_used_ = 0;
  std::optional<device::cuda::Replay> replay_;
  device::cuda::Module tiles_{tile_kernel_source()};
  device::cuda::Function sum_tiles_f32_ = tiles_.function("sum_tiles_f32");
  device::cuda::Function sum_tiles_f64_ = tiles_.function("sum_tiles_f64");
};

}  // namespace ampforge::pme
