#include "backend/cuda_program.hpp"

#include <algorithm>
#include <bit>

namespace ampforge::backend {
namespace {

namespace cuda = device::cuda;

template <class Element>
cuda::Handle copy_to_device(const std::vector<Element>& values) {
  cuda::Handle memory = cuda::allocate(values.size() * sizeof(Element));
  const cuda::Stream stream;
  stream.copy(memory.get(), values.data(), values.size() * sizeof(Element));
  stream.synchronise();
  return memory;
}

class CudaProgram final : public Program {
 public:
  CudaProgram(const graph::Kernel& kernel, const CudaShape& shape)
      : Program(kernel),
        shape_(shape),
        scratch_bytes_(std::size_t{4} * kernel.scratch_units * shape.events),
        module_(cuda_source(kernel, shape)),
        function_(module_.function("kernel")) {
    if (shape.events == 0) return;
    lists_ = copy_to_device(WarpLists(kernel, shape).words);
    coefficients_ = copy_to_device(kernel.coefficients);
  }

  std::map<std::string, int> shape() const override {
    return {{"threads_per_block", shape_.threads},
            {"events_per_block", shape_.events == 0 ? shape_.threads : shape_.events},
            {"registers", function_.registers()},
            {"spill_bytes", function_.local_bytes()},
            {"shared_bytes", shape_.shared_scratch ? scratch_bytes_ : 0}};
  }

 private:
  void run(Queue& queue, std::size_t events, const Arguments& arguments) const override {
    const std::size_t per_block = shape_.events == 0 ? shape_.threads : shape_.events;
    std::size_t blocks = (events + per_block - 1) / per_block;
    void* scratch = nullptr;
    if (!shape_.shared_scratch) {
      blocks = std::min<std::size_t>(
          blocks, std::size_t{1} * cuda::properties().multiprocessors * shape_.blocks_per_multiprocessor);
      scratch = queue.scratch(blocks * scratch_bytes_);
    }

    const auto word = [](const void* pointer) { return std::bit_cast<std::uint64_t>(pointer); };
    std::vector<std::uint64_t> words{events, word(lists_.get()), word(coefficients_.get()), word(scratch)};
    // Each array of the kernel's argument has a spare last element, since C++ has no empty arrays.
    for (std::size_t i = 0; i <= signature().columns.size(); ++i) {
      const Batch* batch = i < signature().columns.size() ? arguments.batches[i] : nullptr;
      words.push_back(batch != nullptr ? word(batch->data()) : 0);
      words.push_back(batch != nullptr ? batch->stride() : 0);
    }
    for (std::size_t i = 0; i <= signature().tables; ++i) {
      const Batch* table = i < signature().tables ? arguments.tables[i] : nullptr;
      words.push_back(table != nullptr ? word(table->data()) : 0);
    }
    for (std::size_t i = 0; i <= signature().parameters; ++i) {
      words.push_back(i < signature().parameters ? std::bit_cast<std::uint64_t>(arguments.parameters[i]) : 0);
    }

    std::array<void*, 1> argument{words.data()};
    function_.launch(queue.stream(),
                     {static_cast<unsigned>(blocks), static_cast<unsigned>(shape_.threads),
                      static_cast<unsigned>(shape_.shared_scratch ? scratch_bytes_ : 0)},
                     argument);
  }

  CudaShape shape_;
  std::size_t scratch_bytes_;  ///< Per block.
  cuda::Module module_;
  cuda::Function function_;
  cuda::Handle lists_;
  cuda::Handle coefficients_;
};

}  // namespace

CudaShape choose_shape(const graph::Kernel& kernel, int shared_bytes, const LaunchOptions& options) {
  constexpr int registers_per_multiprocessor = 65536;
  CudaShape shape;
  if (!kernel.words.empty()) {
    const int fitting = static_cast<int>(shared_bytes / (4 * std::max(kernel.scratch_units, 1U)));
    shape.threads = 512;
    shape.events = fitting == 0 ? 8 : std::min<int>(std::bit_floor<unsigned>(fitting), CudaShape::warp);
    if (options.events > 0) shape.events = options.events;
    shape.shared_scratch = shape.events <= fitting;
  }
  if (options.threads > 0) shape.threads = options.threads;
  if (options.registers > 0)
    shape.blocks_per_multiprocessor =
        std::max(1, registers_per_multiprocessor / options.registers / shape.threads);
  return shape;
}

std::shared_ptr<const Program> compile_for_cuda(const graph::Kernel& kernel, const LaunchOptions& options) {
  return std::make_shared<CudaProgram>(
      kernel, choose_shape(kernel, cuda::properties().shared_bytes_per_block, options));
}

}  // namespace ampforge::backend
