#include "device/cuda.hpp"

#include <array>

#include "core/error.hpp"
#include "device/mpi.hpp"
#include "device/nvrtc.hpp"

namespace ampforge::device::cuda {
namespace {

// Values of CUdevice_attribute and CUfunction_attribute. Source: CUDA Driver API reference.
enum DeviceAttribute {
  multiprocessor_count = 16,
  capability_major = 75,
  capability_minor = 76,
  shared_per_multiprocessor = 81,
  single_to_double_ratio = 87,
  shared_per_block_opt_in = 97,
};
enum FunctionAttribute {
  static_shared_size = 1,
  local_size = 3,
  register_count = 4,
  max_dynamic_shared_size = 8
};
constexpr unsigned non_blocking_stream = 1;
constexpr int out_of_memory = 2;

struct Driver {
  SharedLibrary library{{"libcuda.so.1"}};
  std::string problem;
  Properties properties;
  int ordinal = 0;  ///< The ranks of a machine take its GPUs in turn.

  Driver() {
    if (!library.found()) {
      problem = "no NVIDIA driver (libcuda.so.1) is installed";
    } else if (const int status = library.call("cuInit", 0U); status != 0) {
      problem = fmt::format("the NVIDIA driver reports: {}", describe(status));
    } else if (!nvrtc::available()) {
      problem = "NVRTC (libnvrtc.so) was not found; install the CUDA toolkit, or set CUDA_HOME to it";
    } else {
      int count = 1;
      library.call("cuDeviceGetCount", &count);
      ordinal = mpi::local_rank() % count;
      std::array<char, 256> name{};
      library.call("cuDeviceGetName", name.data(), static_cast<int>(name.size()), ordinal);
      properties = {name.data(),
                    10 * attribute(capability_major) + attribute(capability_minor),
                    attribute(multiprocessor_count),
                    attribute(shared_per_block_opt_in),
                    attribute(shared_per_multiprocessor),
                    attribute(single_to_double_ratio)};
    }
  }

  [[nodiscard]] int attribute(DeviceAttribute which) const {
    int value = 0;
    library.call("cuDeviceGetAttribute", &value, which, ordinal);
    return value;
  }

  [[nodiscard]] std::string describe(int status) const {
    const char* text = nullptr;
    library.call("cuGetErrorString", status, &text);
    return text != nullptr ? text : fmt::format("error {}", status);
  }
};

const Driver& loaded() {
  static const Driver instance;
  return instance;
}

template <class... Args>
Handle create(const char* function, const char* release, Args... args) {
  void* handle = nullptr;
  call(function, &handle, args...);
  return {handle, {release}};
}

int function_attribute(void* function, FunctionAttribute which) {
  int value = 0;
  call("cuFuncGetAttribute", &value, which, function);
  return value;
}

}  // namespace

const std::string& unavailable_reason() { return loaded().problem; }

const Properties& properties() { return loaded().properties; }

const SharedLibrary& driver() {
  if (!unavailable_reason().empty()) throw InputError("cannot use the GPU: {}", unavailable_reason());
  const SharedLibrary& library = loaded().library;
  static void* const context = [&] {
    void* retained = nullptr;
    check(library.call("cuDevicePrimaryCtxRetain", &retained, loaded().ordinal), "cuDevicePrimaryCtxRetain");
    return retained;
  }();
  thread_local const int status = library.call("cuCtxSetCurrent", context);
  check(status, "cuCtxSetCurrent");
  return library;
}

void check(int status, const char* function) {
  if (status == out_of_memory) throw RunError("the GPU is out of memory; free some, or use --device cpu");
  if (status != 0) throw RunError("the GPU failed in {}: {}", function, loaded().describe(status));
}

void Release::operator()(void* handle) const { driver().call(function, handle); }

Handle allocate(std::size_t bytes) {
  return create("cuMemAlloc_v2", "cuMemFree_v2", std::max<std::size_t>(bytes, 1));
}

Handle allocate_pinned(std::size_t bytes) {
  return create("cuMemAllocHost_v2", "cuMemFreeHost", std::max<std::size_t>(bytes, 1));
}

Stream::Stream() : handle_(create("cuStreamCreate", "cuStreamDestroy_v2", non_blocking_stream)) {}

void Stream::copy(void* to, const void* from, std::size_t bytes) const {
  if (bytes > 0) call("cuMemcpyAsync", to, from, bytes, handle());
}

void Stream::synchronise() const { call("cuStreamSynchronize", handle()); }

void Function::launch(const Stream& stream, const LaunchShape& shape, std::span<void*> arguments) const {
  call("cuLaunchKernel", handle_, shape.blocks, 1U, 1U, shape.threads, 1U, 1U, shape.shared_bytes,
       stream.handle(), arguments.data(), static_cast<void**>(nullptr));
}

int Function::registers() const { return function_attribute(handle_, register_count); }

int Function::local_bytes() const { return function_attribute(handle_, local_size); }

Module::Module(const std::string& source) {
  static_cast<void>(driver());
  const std::string image = nvrtc::compile(source, properties().architecture);
  handle_ = create("cuModuleLoadData", "cuModuleUnload", image.data());
}

Function Module::function(const char* name) const {
  void* function = nullptr;
  call("cuModuleGetFunction", &function, handle_.get(), name);
  call("cuFuncSetAttribute", function, max_dynamic_shared_size,
       properties().shared_bytes_per_block - function_attribute(function, static_shared_size));
  return Function(function);
}

}  // namespace ampforge::device::cuda
