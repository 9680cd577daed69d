#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "device/shared_library.hpp"

/// The first visible NVIDIA GPU, through its driver API, which is loaded at run time.
namespace ampforge::device::cuda {

struct Properties {
  std::string name;
  int architecture = 0;  ///< 90 for sm_90.
  int multiprocessors = 0;
  int shared_bytes_per_block = 0;
  int shared_bytes_per_multiprocessor = 0;
  int f32_to_f64_speed = 0;
};

/// Why no GPU can be used, or empty if one can.
[[nodiscard]] const std::string& unavailable_reason();
[[nodiscard]] const Properties& properties();

/// The driver, with the GPU's primary context made current on this thread.
[[nodiscard]] const SharedLibrary& driver();
/// Throws RunError unless `status` is CUDA_SUCCESS.
void check(int status, const char* function);

/// Calls a driver function that takes exactly these argument types.
template <class... Args>
void call(const char* function, Args... args) {
  check(driver().call(function, args...), function);
}

/// A driver object that the named function releases.
struct Release {
  const char* function = nullptr;
  void operator()(void* handle) const;
};
using Handle = std::unique_ptr<void, Release>;

[[nodiscard]] Handle allocate(std::size_t bytes);
/// Page-locked host memory, which copies need in order to overlap with kernels.
[[nodiscard]] Handle allocate_pinned(std::size_t bytes);

/// A queue of work that runs in order.
class Stream {
 public:
  Stream();
  /// Between host and device memory, in either direction.
  void copy(void* to, const void* from, std::size_t bytes) const;
  void synchronise() const;
  [[nodiscard]] void* handle() const { return handle_.get(); }

 private:
  Handle handle_;
};

struct LaunchShape {
  unsigned blocks = 1;
  unsigned threads = 1;
  unsigned shared_bytes = 0;
};

/// A kernel of a Module, valid while that lives.
class Function {
 public:
  explicit Function(void* handle) : handle_(handle) {}
  /// `arguments` points to each of the kernel's arguments.
  void launch(const Stream& stream, const LaunchShape& shape, std::span<void*> arguments) const;
  [[nodiscard]] int registers() const;
  /// Per thread: spills, and arrays indexed at run time.
  [[nodiscard]] int local_bytes() const;

 private:
  void* handle_;
};

/// CUDA C++ source, compiled for this GPU or taken from the cache.
class Module {
 public:
  explicit Module(const std::string& source);
  /// An `extern "C"` kernel.
  [[nodiscard]] Function function(const char* name) const;

 private:
  Handle handle_;
};

}  // namespace ampforge::device::cuda
