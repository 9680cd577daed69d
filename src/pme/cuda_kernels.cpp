#include <algorithm>

#include "pme/cuda_queue.hpp"
#include "pme/kernels/bins.hpp"
#include "pme/mesh_kernels.hpp"

namespace ampforge::pme {
namespace {

std::size_t blocks_for(Int64 threads) { return (threads + gpu_block_threads - 1) / gpu_block_threads; }

template <class Real>
class CudaKernels final : public MeshKernels<Real> {
 public:
  CudaKernels(int order, CudaQueue& queue)
      : queue_(queue), lanes_(lane_count(order)), module_(mesh_kernel_source(precision_of<Real>, order)) {}

  void sort(const AtomTask<Real>& task) override {
    if (!uses_bins(task)) return;
    if (task.count != binned_atoms_) size_bins(task);
    queue_.clear(bins_.counts, count_values() * sizeof(int));
    queue_.launch(fill_bins_, blocks_for(task.count), task, bins_);
  }

  void spread(const AtomTask<Real>& task) override {
    constexpr int overflow_blocks = 128;
    if (uses_bins(task))
      return queue_.launch(spread_bins_, bins_.total * bins_.chunks + overflow_blocks, task, bins_);
    queue_.launch(task.fixed_grid != nullptr ? spread_fixed_ : spread_, blocks_for(task.count * lanes_),
                  task);
  }

  void leave_fixed_point(const AtomTask<Real>& task, Int64 values) override {
    queue_.launch(leave_fixed_point_, blocks_for(values), task.fixed_grid, task.grid, values);
  }

  void gather(const AtomTask<Real>& task) override {
    queue_.launch(gather_, blocks_for(task.count * lanes_), task);
  }

  [[nodiscard]] int partial_sums(const Index3& size) const override {
    constexpr std::size_t max_blocks = 1024;
    return static_cast<int>(std::min(blocks_for(Box{{}, size}.count()), max_blocks));
  }

  void weigh(const SpectrumTask<Real>& task, const Interaction& interaction) override {
    queue_.launch(weigh_, partial_sums(task.size), task, interaction);
  }

  void convolve(const SpectrumTask<Real>& task) override {
    queue_.launch(convolve_, partial_sums(task.size), task);
  }

 private:
  /// Their sums have the precision of a float, and with few atoms in a bin they save nothing.
  static bool uses_bins(const AtomTask<Real>& task) {
    constexpr double min_atoms_per_cell = 0.05;
    return precision_of<Real> == Precision::f32 && task.fixed_grid == nullptr &&
           task.count > min_atoms_per_cell * cells_of(task);
  }

  static double cells_of(const AtomTask<Real>& task) {
    return static_cast<double>(Box{{}, task.mesh.owned}.count());
  }

  [[nodiscard]] std::size_t count_values() const {
    return (bins_.total + std::size_t{1}) * Bins::count_stride;
  }

  void size_bins(const AtomTask<Real>& task) {
    double cells_per_bin = 1;
    for (int axis = 0; axis < 3; ++axis) {
      bins_.size[axis] = (task.mesh.owned[axis] + Bins::edge - 1) / Bins::edge;
      cells_per_bin *= std::min(task.mesh.owned[axis], Bins::edge);
    }
    constexpr double spare = 1.5;
    bins_.total = static_cast<int>(Box{{}, bins_.size}.count());
    bins_.chunks =
        static_cast<int>(spare * task.count * cells_per_bin / cells_of(task)) / gpu_block_threads + 1;
    const std::size_t entries = std::size_t{gpu_block_threads} * bins_.total * bins_.chunks;
    const std::size_t bytes = entries * sizeof(Bins::Entry) + (count_values() + task.count) * sizeof(int);
    bins_.entries = static_cast<Bins::Entry*>(bin_memory_.at_least(queue_, bytes));
    bins_.counts = reinterpret_cast<int*>(bins_.entries + entries);
    bins_.overflow = bins_.counts + count_values();
    binned_atoms_ = task.count;
  }

  CudaQueue& queue_;
  Bins bins_;
  GrowingBuffer bin_memory_;
  int binned_atoms_ = 0;
  Int64 lanes_;
  device::cuda::Module module_;
  device::cuda::Function spread_ = module_.function("spread");
  device::cuda::Function fill_bins_ = module_.function("fill_bins");
  device::cuda::Function spread_bins_ = module_.function("spread_bins");
  device::cuda::Function spread_fixed_ = module_.function("spread_fixed");
  device::cuda::Function leave_fixed_point_ = module_.function("leave_fixed_point");
  device::cuda::Function gather_ = module_.function("gather");
  device::cuda::Function weigh_ = module_.function("weigh");
  device::cuda::Function convolve_ = module_.function("convolve");
};

}  // namespace

template <class Real>
std::unique_ptr<MeshKernels<Real>> make_cuda_kernels(int order, Queue& queue) {
  return std::make_unique<CudaKernels<Real>>(order, dynamic_cast<CudaQueue&>(queue));
}

template std::unique_ptr<MeshKernels<float>> make_cuda_kernels(int, Queue&);
template std::unique_ptr<MeshKernels<double>> make_cuda_kernels(int, Queue&);

}  // namespace ampforge::pme
