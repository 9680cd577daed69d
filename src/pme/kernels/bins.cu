// Spreading in single precision through shared memory. Atomic additions to the grid would take most of a
// step, so a block first sums a chunk of a bin's atoms. It does so in integers, for which alone shared memory
// has fast atomics.
namespace ampforge::pme {

extern "C" __global__ void fill_bins(AtomTask<Real> task, Bins bins) {
  const Int64 atom = Int64(blockIdx.x) * block_threads + threadIdx.x;
  if (atom >= task.count) return;
  const Site<Real> site = locate(task.mesh, task.positions + 3 * atom);
  if (site.invalid) *task.invalid = 1;
  Bins::Entry entry{{}, int(atom)};
  int bin = 0;
  AMPFORGE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    bin = bin * bins.size[axis] + site.cell[axis] / Bins::edge;
    entry.offset[axis] = site.cell[axis] % Bins::edge + (site.place[axis] + Real(0.5));
  }
  const int capacity = bins.chunks * block_threads;
  const int slot = atomicAdd(bins.counts + bin * Bins::count_stride, 1);
  if (slot < capacity) {
    bins.entries[Int64(bin) * capacity + slot] = entry;
  } else {
    bins.overflow[atomicAdd(bins.counts + bins.total * Bins::count_stride, 1)] = int(atom);
  }
}

/// The points that the atoms of a bin reach.
constexpr int patch_edge = Bins::edge + mesh_order - 1;
constexpr int patch_points = patch_edge * patch_edge * patch_edge;

/// The sum over a block's threads, for each of them. It is also a barrier.
AMPFORGE_KERNEL float block_total(float value) {
  constexpr int group = 32;
  __shared__ float partial[block_threads / group];
  for (int distance = group / 2; distance > 0; distance /= 2)
    value += shuffle(value, threadIdx.x % group ^ distance, group);
  if (threadIdx.x % group == 0) partial[threadIdx.x / group] = value;
  __syncthreads();
  float total = 0;
  for (const float part : partial) total += part;
  return total;
}

AMPFORGE_KERNEL void add_patch(const AtomTask<Real>& task, const Bins& bins, int bin, const int* patch,
                               float unit) {
  const MeshView<Real>& mesh = task.mesh;
  const Array<int, 3> corner{bin / (bins.size[1] * bins.size[2]) * Bins::edge,
                             bin / bins.size[2] % bins.size[1] * Bins::edge, bin % bins.size[2] * Bins::edge};
  for (int point = threadIdx.x; point < patch_points; point += block_threads) {
    const int x = corner[0] + point / (patch_edge * patch_edge);
    const int y = corner[1] + point / patch_edge % patch_edge;
    const int z = corner[2] + point % patch_edge;
    constexpr int halo = mesh_order - 1;
    if (patch[point] != 0 && x < mesh.owned[0] + halo && y < mesh.owned[1] + halo &&
        z < mesh.owned[2] + halo) {
      atomicAdd(task.grid + x * mesh.x_stride + y * mesh.y_stride + z, Real(patch[point] * unit));
    }
  }
}

AMPFORGE_KERNEL void spread_chunk(const AtomTask<Real>& task, const Bins& bins, int bin, int chunk) {
  __shared__ int patch[patch_points];
  __shared__ Array<float, 4> atoms[block_threads];  // Offset and coefficient.
  const int thread = threadIdx.x;
  const int count = min(bins.counts[bin * Bins::count_stride] - chunk * block_threads, block_threads);
  if (count <= 0) return;
  float coefficient = 0;
  if (thread < count) {
    const Bins::Entry entry = bins.entries[(Int64(bin) * bins.chunks + chunk) * block_threads + thread];
    coefficient = task.coefficients[entry.atom];
    if (!valid_coefficient(coefficient)) *task.invalid = 1;
    atoms[thread] = {entry.offset[0], entry.offset[1], entry.offset[2], coefficient};
  }
  for (int point = thread; point < patch_points; point += block_threads) patch[point] = 0;
  // No weight exceeds 1, so no sum overflows. The offset keeps the unit a normal number.
  const float unit = (block_total(fabs(coefficient)) + 1e-20F) / 2.1e9F;
  const float scale = 1 / unit;

  MeshView<Real> view;
  view.window = task.mesh.window;
  view.x_stride = patch_edge * patch_edge;
  view.y_stride = patch_edge;
  constexpr int atoms_at_once = block_threads / ThreadLanes::width;
  for (int first = 0; first < count; first += atoms_at_once) {
    // Threads without an atom add zeros, because shuffles need them.
    const int index = first + thread / ThreadLanes::width;
    const Array<float, 4> atom = atoms[index < count ? index : index % count];
    Site<Real> site;
    AMPFORGE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      site.cell[axis] = max(0, min(int(atom[axis]), Bins::edge - 1));
      site.place[axis] = atom[axis] - site.cell[axis] - Real(0.5);
    }
    spread_atom<ThreadLanes>(view, site.place, Real(index < count ? atom[3] * scale : 0),
                             patch + first_point(view, site));
  }
  __syncthreads();
  add_patch(task, bins, bin, patch, unit);
}

/// The first blocks take a chunk each, and the others share the list.
extern "C" __global__ void spread_bins(AtomTask<Real> task, Bins bins) {
  const int block = blockIdx.x;
  const int chunk_blocks = bins.total * bins.chunks;
  if (block < chunk_blocks) return spread_chunk(task, bins, block % bins.total, block / bins.total);
  constexpr int atoms_at_once = block_threads / ThreadLanes::width;
  const int count = bins.counts[bins.total * Bins::count_stride];
  for (int first = (block - chunk_blocks) * atoms_at_once; first < count;
       first += (gridDim.x - chunk_blocks) * atoms_at_once) {
    const int index = first + threadIdx.x / ThreadLanes::width;
    spread_directly(task, bins.overflow[index % count], index < count, task.grid);
  }
}

}  // namespace ampforge::pme
