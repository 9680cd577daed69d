// Launches the kernel on the current GPU, in the default stream.
#include <cuda_runtime.h>

#include <stdexcept>

#define DEVICE __device__ __forceinline__
#include "team.hpp"

namespace exported_process {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

cudaDeviceProp device_properties() {
  int device = 0;
  check(cudaGetDevice(&device));
  cudaDeviceProp properties;
  check(cudaGetDeviceProperties(&properties, device));
  return properties;
}

__global__ void __launch_bounds__(team_threads, teams_per_processor)
    kernel(const Arguments arguments, [[maybe_unused]] Slot* all_scratch) {
#if !TABLED
  const index_t event = index_t{blockIdx.x} * team_threads + threadIdx.x;
  if (event < arguments.events.count) routine0(arguments, event, nullptr, nullptr);
#else
#if SHARED_SCRATCH
  __shared__ Slot scratch[team_slots];
#else
  Slot* const scratch = all_scratch + index_t{blockIdx.x} * team_slots;
#endif
  run_team(arguments, blockIdx.x, gridDim.x, threadIdx.x, scratch, [] { __syncthreads(); });
#endif
}

}  // namespace

std::shared_ptr<void> start_device() { return nullptr; }

std::shared_ptr<void> allocate_on_device(std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  return {memory, [](void* owned) { static_cast<void>(cudaFree(owned)); }};
}

void copy_to_device(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
}

void copy_to_host(void* to, const void* from, std::size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
}

struct MatrixElement::State {
  cudaDeviceProp device = device_properties();
  DeviceTables tables{static_cast<unsigned>(device.warpSize)};
  unsigned resident = resident_teams(device.multiProcessorCount * device.maxThreadsPerMultiProcessor);
  std::shared_ptr<void> scratch = allocate_on_device(global_scratch_bytes(resident));
};

MatrixElement::MatrixElement() : state_(std::make_shared<State>()) {}

void MatrixElement::evaluate(const Events& events) {
  if (events.count == 0) return;
  const auto blocks = static_cast<unsigned>(TABLED ? teams_for(events.count, state_->resident)
                                                   : (events.count + team_threads - 1) / team_threads);
  kernel<<<blocks, team_threads>>>(state_->tables.arguments(events),
                                   static_cast<Slot*>(state_->scratch.get()));
  check(cudaGetLastError());
  check(cudaStreamSynchronize(nullptr));
}

}  // namespace exported_process
