#include "backend/cuda_program.hpp"

#include <algorithm>
#include <bit>
#include <mutex>

#include "backend/cuda_source.hpp"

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

/// Scratch in global memory can take gigabytes, and a kernel that needs it fills the GPU, so all take turns
/// with one.
struct GlobalScratch {
  std::mutex mutex;
  cuda::Handle memory;
  std::size_t size = 0;

  void* reserve(std::size_t bytes) {
    if (size < bytes) {
      memory.reset();
      size = 0;
      memory = cuda::allocate(bytes);
      size = bytes;
    }
    return memory.get();
  }
};

GlobalScratch& global_scratch() {
  // Never destroyed: the driver may be gone by the time the program exits.
  static auto* const scratch = new GlobalScratch;
  return *scratch;
}

class CudaProgram final : public Program {
 public:
  CudaProgram(const graph::Kernel& kernel, const CudaSource& source)
      : Program(kernel),
        shape_(source.shape),
        scratch_bytes_(source.scratch_bytes),
        module_(source.text),
        function_(module_.function("kernel")) {
    if (shape_.events == 0) return;
    lists_ = copy_to_device(source.lists);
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
    std::unique_lock<std::mutex> scratch_lock;
    // A tabled kernel loops over its events, and so needs no more blocks than run at once.
    if (shape_.events > 0)
      blocks = std::min<std::size_t>(
          blocks, std::size_t{1} * cuda::properties().multiprocessors * shape_.blocks_per_multiprocessor);
    if (!shape_.shared_scratch) {
      GlobalScratch& global = global_scratch();
      scratch_lock = std::unique_lock(global.mutex);
      scratch = global.reserve(blocks * scratch_bytes_);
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
    if (scratch_lock) queue.wait();
  }

  CudaShape shape_;
  std::size_t scratch_bytes_;  ///< Per block.
  cuda::Module module_;
  cuda::Function function_;
  cuda::Handle lists_;
  cuda::Handle coefficients_;
};

}  // namespace

std::shared_ptr<const Program> compile_for_cuda(const graph::Kernel& kernel, const LaunchOptions& options) {
  return std::make_shared<CudaProgram>(
      kernel, CudaSource(kernel, cuda::properties().shared_bytes_per_block, options));
}

}  // namespace ampforge::backend
