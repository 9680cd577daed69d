// Between the caller's arrays and the columns of a batch.
#include "interop/gpu_arguments.hpp"

using namespace ampforge::interop;

// Most threads find that an earlier event has been noted, and so need no atomic.
__device__ void note(unsigned* first, unsigned event) {
  if (*first > event) atomicMin(first, event);
}

// A thread for each event.
extern "C" __global__ void gather(const GpuGather job) {
  const unsigned event = blockIdx.x * blockDim.x + threadIdx.x;
  if (event >= job.events) return;
  const long long number = job.first + event;
  const long long page = job.page_events == 0 ? 0 : number / job.page_events;
  const double* source = job.momenta + page * job.page + (number - page * job.page_events) * job.event;
  Screen<double> screen;
#pragma unroll
  for (int leg = 0; leg < Legs::most; ++leg) {
    if (leg >= job.legs.count) break;
    double p[4];
    for (int mu = 0; mu < 4; ++mu) p[mu] = source[job.legs.places[leg] * job.particle + mu * job.component];
    for (int mu = 0; mu < 4; ++mu) job.batch[(4 * leg + mu) * job.stride + event] = p[mu];
    screen.add(job.legs, leg, p);
  }
  screen.finish(job.legs);
  if (screen.is_faulty) note(&job.findings->faulty, event);
  if (screen.is_off_axis) note(&job.findings->off_axis, event);
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (i >= job.number_count) break;
    const GpuGather::Number input = job.numbers[i];
    const double value = input.values == nullptr ? input.fallback : input.values[event];
    job.batch[input.column * job.stride + event] = value;
    if (!(value >= input.low && value <= input.high)) note(&job.findings->out_of_range[i], event);
  }
}

// A thread for each number written.
extern "C" __global__ void scatter(const GpuScatter job) {
  const unsigned place = blockIdx.x * blockDim.x + threadIdx.x;
  const unsigned event = place / job.width;
  const unsigned entry = place % job.width;
  if (event >= job.events) return;
  if (entry == 0 && !isfinite(job.batch[event])) note(&job.findings->not_finite, event);
  if (job.index_column < 0) {
    const int column = job.entries[entry];
    static_cast<double*>(job.out)[place] = column < 0 ? 0 : job.batch[column * job.stride + event];
    return;
  }
  const double row = job.batch[job.index_column * job.stride + event];
  static_cast<int*>(job.out)[place] =
      job.entries[(row < job.rows ? static_cast<int>(row) : 0) * job.width + entry];
}
