#include <algorithm>
#include <chrono>
#include <cstring>
#include <new>

#include "device/simd.hpp"
#include "device/threads.hpp"
#include "pme/cuda_queue.hpp"
#include "pme/kernels/tiles.hpp"
#include "pme/queue.hpp"

namespace ampforge::pme {
namespace {

class HostQueue final : public Queue {
 public:
  [[nodiscard]] Device device() const override { return Device::cpu; }
  [[nodiscard]] void* stream() const override { return nullptr; }

  Buffer allocate(std::size_t bytes) override {
    static constexpr std::align_val_t cache_line{64};
    return Buffer(
        {operator new(bytes, cache_line), [](void* memory) { operator delete(memory, cache_line); }});
  }
  Buffer allocate_on_host(std::size_t bytes) override { return allocate(bytes); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }

  void clear(void* memory, std::size_t bytes) override {
    constexpr std::size_t part = 1 << 18;
    device::parallel_for((bytes + part - 1) / part, [&](std::size_t index) {
      std::memset(static_cast<char*>(memory) + index * part, 0, std::min(part, bytes - index * part));
    });
  }

  void sum_tiles(Precision precision, const TileSums& sums) override {
    device::parallel_for(sums.count, [&](std::size_t index) {
      device::run_vectorised([&] {
        const Tile tile = sums.tiles[index];
        precision == Precision::f32 ? sum_tile<float>(sums, tile, {}, {})
                                    : sum_tile<double>(sums, tile, {}, {});
      });
    });
  }

  void follow(Queue& /*other*/) override {}
  void wait() override {}

  void stamp() override { stamps_.push_back(std::chrono::steady_clock::now()); }

  std::vector<double> take_intervals() override {
    std::vector<double> seconds;
    for (std::size_t i = 1; i < stamps_.size(); ++i) {
      seconds.push_back(std::chrono::duration<double>(stamps_[i] - stamps_[i - 1]).count());
    }
    stamps_.clear();
    return seconds;
  }

  void submit(bool /*same_as_last*/, const std::function<void()>& work) override { work(); }

 private:
  std::vector<std::chrono::steady_clock::time_point> stamps_;
};

}  // namespace

std::shared_ptr<Queue> make_queue(Device device) {
  if (device == Device::cuda) return std::make_shared<CudaQueue>();
  return std::make_shared<HostQueue>();
}

}  // namespace ampforge::pme
