// GPU entry points of atoms.hpp and spectrum.hpp. `Real`, `mesh_order` and `block_threads` are defined
// before.
namespace ampforge::pme {

/// Neighbouring threads share an atom, so that a row of its stencil is one memory transaction.
struct ThreadLanes {
  using Value = Real;
  static constexpr int order = mesh_order;
  static constexpr int width = lane_count(order);

  static AMPFORGE_KERNEL int lane() { return threadIdx.x % width; }
  static AMPFORGE_KERNEL int atom() { return blockIdx.x * (block_threads / width) + threadIdx.x / width; }

  static AMPFORGE_KERNEL Real load(const Real* values) { return __ldg(values + lane()); }
  static AMPFORGE_KERNEL Real load_row(const Real* row) { return lane() < order ? load(row) : 0; }
  static AMPFORGE_KERNEL Real pick(Real value, int from) { return shuffle(value, from, width); }

  static AMPFORGE_KERNEL void add_to(Real* row, Real value) {
    if (lane() < order) atomicAdd(row + lane(), value);
  }
  static AMPFORGE_KERNEL void add_to(int* row, Real value) {
    if (lane() < order) atomicAdd(row + lane(), __float2int_rn(value));
  }
  static AMPFORGE_KERNEL void add_to(Int64* row, Real value) {
    using Bits = unsigned long long;
    if (lane() < order) atomicAdd(reinterpret_cast<Bits*>(row + lane()), Bits(to_fixed_point(value)));
  }

  static AMPFORGE_KERNEL Real total(Real value) {
    AMPFORGE_UNROLL
    for (int distance = width / 2; distance > 0; distance /= 2) value += pick(value, lane() ^ distance);
    return value;
  }
  static AMPFORGE_KERNEL Array<Real, 4> totals(Real a, Real b, Real c, Real d) {
    return {total(a), total(b), total(c), total(d)};
  }
};

/// Threads that are not `active` add zeros, because a shuffle needs the whole warp.
template <class Point>
AMPFORGE_KERNEL void spread_directly(const AtomTask<Real>& task, Int64 atom, bool active, Point* grid) {
  const Site<Real> site = locate(task.mesh, task.positions + 3 * atom);
  const Real coefficient = task.coefficients[atom];
  if (site.invalid || !valid_coefficient(coefficient)) *task.invalid = 1;
  spread_atom<ThreadLanes>(task.mesh, site.place, active ? coefficient : 0,
                           grid + first_point(task.mesh, site));
}

extern "C" __global__ void spread(AtomTask<Real> task) {
  spread_directly(task, ThreadLanes::atom() % task.count, ThreadLanes::atom() < task.count, task.grid);
}
extern "C" __global__ void spread_fixed(AtomTask<Real> task) {
  spread_directly(task, ThreadLanes::atom() % task.count, ThreadLanes::atom() < task.count, task.fixed_grid);
}

extern "C" __global__ void leave_fixed_point(const Int64* fixed_grid, Real* grid, Int64 size) {
  const Int64 point = Int64(blockIdx.x) * block_threads + threadIdx.x;
  if (point < size) grid[point] = from_fixed_point<Real>(fixed_grid[point]);
}

extern "C" __global__ void gather(AtomTask<Real> task) {
  const bool active = ThreadLanes::atom() < task.count;
  const Int64 atom = active ? ThreadLanes::atom() : 0;
  const Site<Real> site = locate(task.mesh, task.positions + 3 * atom);
  const Array<Real, 4> gathered =
      gather_atom<ThreadLanes>(task.mesh, site.place, task.grid + first_point(task.mesh, site));
  if (active && ThreadLanes::lane() == 0) store_atom(task, atom, gathered);
}

/// Sums over the block's threads, in a fixed order.
template <int count>
AMPFORGE_KERNEL void store_block_sums(const Array<double, count>& values, double* sums) {
  __shared__ double partial[count][block_threads];
  const int thread = threadIdx.x;
  for (int k = 0; k < count; ++k) partial[k][thread] = values[k];
  for (int half = block_threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (thread < half) {
      for (int k = 0; k < count; ++k) partial[k][thread] += partial[k][thread + half];
    }
  }
  __syncthreads();
  if (thread < count) sums[blockIdx.x * count + thread] = partial[thread][0];
}

template <class Visit>
AMPFORGE_KERNEL void for_points_of_thread(const SpectrumTask<Real>& task, Visit visit) {
  const unsigned length = task.size[2];
  const unsigned points = task.size[0] * task.size[1] * length;
  for (unsigned point = blockIdx.x * block_threads + threadIdx.x; point < points;
       point += gridDim.x * block_threads) {
    visit(int(point / length), int(point % length));
  }
}

extern "C" __global__ void weigh(SpectrumTask<Real> task, Interaction interaction) {
  Array<double, virial_components> virial{};
  for_points_of_thread(task, [&](int row, int z) { weigh_point(task, interaction, row, z, virial); });
  store_block_sums(virial, task.sums);
}

extern "C" __global__ void convolve(SpectrumTask<Real> task) {
  Array<double, 1> energy{};
  for_points_of_thread(task, [&](int row, int z) { energy[0] += convolve_point(task, row, z); });
  store_block_sums(energy, task.sums);
}

}  // namespace ampforge::pme
