#include <algorithm>
#include <array>
#include <climits>

#include "core/error.hpp"
#include "interop/gpu_arguments.hpp"
#include "interop/transfer.hpp"
#include "transfer_text.hpp"

namespace ampforge::interop {
namespace {

namespace cuda = device::cuda;

bool is_on_gpu(const void* pointer) {
  // CU_POINTER_ATTRIBUTE_MEMORY_TYPE, _DEVICE_ORDINAL and CU_MEMORYTYPE_DEVICE.
  std::array attributes{2, 9};
  constexpr unsigned device_memory = 2;
  unsigned type = 0;
  int ordinal = 0;
  std::array<void*, 2> answers{&type, &ordinal};
  cuda::call("cuPointerGetAttributes", 2U, attributes.data(), answers.data(), pointer);
  int own = 0;
  cuda::call("cuCtxGetDevice", &own);
  if (type == device_memory && ordinal != own) {
    throw InputError("an array is on GPU {}, and ampforge runs on GPU {}; set CUDA_VISIBLE_DEVICES", ordinal,
                     own);
  }
  return type == device_memory;
}

/// GPU memory that grows to what is asked of it.
class Staging {
 public:
  template <class Element>
  Element* reserve(std::size_t count) {
    if (bytes_ < count * sizeof(Element)) {
      memory_ = cuda::allocate(count * sizeof(Element));
      bytes_ = count * sizeof(Element);
    }
    return static_cast<Element*>(memory_.get());
  }

 private:
  cuda::Handle memory_;
  std::size_t bytes_ = 0;
};

const cuda::Module& transfer_module() {
  // Never destroyed: the driver may be gone by the time the program exits.
  static const auto* const module = new cuda::Module(transfer_text);
  return *module;
}

class GpuTransfer final : public Transfer {
 public:
  explicit GpuTransfer(const Legs& legs) : legs_(legs) {}

  Findings load(const Chunk& chunk, const backend::Queue& queue, const backend::Batch& points) override {
    const Job& job = chunk.job;
    if (chunk.first == 0) cuda::call("cuStreamSynchronize", job.stream);
    cuda::call("cuMemsetD8Async", findings_on_gpu_.get(), std::uint8_t{UINT8_MAX}, sizeof(GpuFindings),
               queue.stream().handle());
    GpuGather gather{legs_,
                     job.momenta,
                     static_cast<long long>(chunk.first),
                     job.layout.event,
                     job.layout.particle,
                     job.layout.component,
                     static_cast<long long>(job.layout.page_events),
                     job.layout.page};
    if (!is_on_gpu(job.momenta)) stage_momenta(chunk, queue.stream(), gather);
    for (const Input& input : job.inputs) {
      const double* values = input.values == nullptr ? nullptr : input.values + chunk.first;
      if (values != nullptr && !is_on_gpu(values)) {
        auto* copy = inputs_.at(gather.number_count).reserve<double>(chunk.count);
        queue.stream().copy(copy, values, chunk.count * sizeof(double));
        values = copy;
      }
      gather.numbers[gather.number_count++] = {values, input.fallback, input.low, input.high, input.column};
    }
    gather.batch = points.data();
    gather.stride = static_cast<long long>(points.stride());
    gather.events = chunk.count;
    launch(gather_, queue, chunk.count, gather);

    const GpuFindings& found = read_findings(queue);
    Findings findings{found.off_axis == UINT_MAX, event_of(found.faulty)};
    for (int i = 0; i < gather.number_count && !findings.out_of_range; ++i) {
      findings.out_of_range = event_of(found.out_of_range[i]);
      findings.input = &job.inputs[i];
    }
    return findings;
  }

  std::optional<std::size_t> store(const Chunk& chunk, const backend::Queue& queue, const Pass& pass,
                                   const backend::Batch& results) override {
    for (std::size_t i = 0; i < pass.fields.size(); ++i) {
      const Field& field = pass.fields[i];
      if (chunk.job.outputs[i] == nullptr) continue;
      std::byte* const out =
          static_cast<std::byte*>(chunk.job.outputs[i]) + chunk.first * field.event_bytes();
      const std::size_t bytes = chunk.count * field.event_bytes();
      GpuScatter scatter{results.data(),
                         static_cast<long long>(results.stride()),
                         static_cast<unsigned>(chunk.count),
                         field.width,
                         field.index_column,
                         field.rows(),
                         static_cast<const int*>(field.entries_on_gpu.get()),
                         is_on_gpu(out) ? out : output_.reserve<std::byte>(bytes)};
      launch(scatter_, queue, chunk.count * field.width, scatter);
      if (scatter.out == out) continue;
      queue.stream().copy(out, scatter.out, bytes);
      queue.wait();
    }
    return event_of(read_findings(queue).not_finite);
  }

 private:
  static std::optional<std::size_t> event_of(unsigned finding) {
    return finding == UINT_MAX ? std::nullopt : std::optional<std::size_t>(finding);
  }

  template <class Argument>
  void launch(const cuda::Function& function, const backend::Queue& queue, std::size_t threads,
              Argument& argument) {
    constexpr unsigned block = 128;
    argument.findings = static_cast<GpuFindings*>(findings_on_gpu_.get());
    std::array<void*, 1> arguments{&argument};
    function.launch(queue.stream(), {static_cast<unsigned>((threads + block - 1) / block), block}, arguments);
  }

  const GpuFindings& read_findings(const backend::Queue& queue) {
    queue.stream().copy(findings_.get(), findings_on_gpu_.get(), sizeof(GpuFindings));
    queue.wait();
    return *static_cast<const GpuFindings*>(findings_.get());
  }

  /// Copies the stretch of memory that holds the chunk or, if they lie far apart, that of each column.
  void stage_momenta(const Chunk& chunk, const cuda::Stream& stream, GpuGather& gather) {
    const Job& job = chunk.job;
    const std::size_t last = chunk.first + chunk.count - 1;
    std::vector ends{job.offset(chunk.first), job.offset(last)};
    if (const std::size_t page = job.layout.page_events; page > 0) {
      for (const std::size_t border : {(chunk.first / page + 1) * page, last / page * page}) {
        if (border > chunk.first && border <= last)
          ends.insert(ends.end(), {job.offset(border - 1), job.offset(border)});
      }
    }
    const auto [low, high] = std::ranges::minmax(ends);
    const std::ptrdiff_t length = high - low + 1;
    const std::ptrdiff_t particles = (legs_.count - 1) * job.layout.particle;
    const std::ptrdiff_t components = 3 * job.layout.component;
    const std::ptrdiff_t whole = length + std::abs(particles) + std::abs(components);
    if (whole <= length * 4 * legs_.count) {
      const std::ptrdiff_t start =
          low + std::min<std::ptrdiff_t>(particles, 0) + std::min<std::ptrdiff_t>(components, 0);
      auto* copy = momenta_.reserve<double>(whole);
      stream.copy(copy, job.momenta + start, whole * sizeof(double));
      gather.momenta = copy - start;
      return;
    }
    auto* copy = momenta_.reserve<double>(length * 4 * legs_.count);
    for (int column = 0; column < 4 * legs_.count; ++column) {
      stream.copy(copy + column * length,
                  job.momenta + low + column / 4 * job.layout.particle + column % 4 * job.layout.component,
                  length * sizeof(double));
    }
    gather.momenta = copy - low;
    gather.particle = 4 * length;
    gather.component = length;
  }

  Legs legs_;
  cuda::Function gather_ = transfer_module().function("gather");
  cuda::Function scatter_ = transfer_module().function("scatter");
  cuda::Handle findings_ = cuda::allocate_pinned(sizeof(GpuFindings));
  cuda::Handle findings_on_gpu_ = cuda::allocate(sizeof(GpuFindings));
  Staging momenta_, output_;
  std::array<Staging, 4> inputs_;
};

}  // namespace

std::unique_ptr<Transfer> gpu_transfer(const Legs& legs) { return std::make_unique<GpuTransfer>(legs); }

const char* gpu_transfer_source() { return transfer_text; }

}  // namespace ampforge::interop
