#include "pme/atom_columns.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "device/simd.hpp"
#include "device/threads.hpp"

namespace ampforge::pme {
namespace {

/// Square columns, coloured by whether their two indices are odd.
struct Columns {
  int width_log2;
  int pairs_along_y;
  int per_colour;

  Columns(const Array<int, 3>& owned, int order)
      : width_log2(order <= 5 ? 2 : 3),  // No narrower than a stencil reaches beyond its cell.
        pairs_along_y((owned[1] >> (width_log2 + 1)) + 1),
        per_colour(((owned[0] >> (width_log2 + 1)) + 1) * pairs_along_y) {}

  [[nodiscard]] int of(const Array<int, 3>& cell) const {
    const int x = cell[0] >> width_log2;
    const int y = cell[1] >> width_log2;
    return (2 * (x & 1) + (y & 1)) * per_colour + (x >> 1) * pairs_along_y + (y >> 1);
  }
};

/// Returns whether an atom is invalid. Every batch is full, so that an atom's rounding does not depend on its
/// index.
template <class Real, class Batch>
bool locate_batch(const MeshView<Real>& mesh, const Columns& columns, const Real* __restrict__ positions,
                  Batch& __restrict__ batch) {
  int invalid = 0;
  for (int i = 0; i < Batch::size; ++i) {
    const Site<Real> site = locate(mesh, positions + 3 * i);
    invalid |= site.invalid;
    AMPFORGE_UNROLL
    for (int axis = 0; axis < 3; ++axis) batch.place[axis][i] = site.place[axis];
    batch.first_point[i] = first_point(mesh, site);
    batch.column[i] = columns.of(site.cell);
  }
  return invalid != 0;
}

}  // namespace

template <class Real>
void AtomColumns<Real>::sort(const AtomTask<Real>& task, int order) {
  constexpr std::size_t min_batches_per_part = 32;
  const Columns columns(task.mesh.owned, order);
  const int column_count = colours * columns.per_colour;
  per_colour_ = columns.per_colour;
  batches_.resize((task.count + Batch::size - 1) / Batch::size);
  sorted_.resize(task.count);
  const std::size_t parts =
      std::clamp<std::size_t>(batches_.size() / min_batches_per_part, 1, device::thread_count());
  const auto for_batches_of = [&](std::size_t part, const auto& visit) {
    for (std::size_t i = batches_.size() * part / parts; i < batches_.size() * (part + 1) / parts; ++i) {
      const int first = static_cast<int>(i) * Batch::size;
      visit(batches_[i], first, std::min(Batch::size, task.count - first));
    }
  };

  std::vector<std::vector<int>> places(parts);
  device::parallel_for(parts, [&](std::size_t part) {
    places[part].resize(column_count);
    int* const counts = places[part].data();
    Array<Real, 3 * Batch::size> padded{};
    for_batches_of(part, [&](Batch& batch, int first, int size) {
      const Real* positions = task.positions + 3 * Int64{first};
      if (size < Batch::size) {
        std::copy_n(positions, 3 * size, padded.begin());
        positions = padded.data();
      }
      device::run_vectorised([&] {
        if (locate_batch(task.mesh, columns, positions, batch)) std::atomic_ref(*task.invalid) = 1;
      });
      for (int i = 0; i < size; ++i) ++counts[batch.column[i]];
    });
  });

  starts_.assign(1, 0);
  for (int column = 0; column < column_count; ++column) {
    int next = starts_.back();
    for (std::vector<int>& counts : places) next += std::exchange(counts[column], next);
    starts_.push_back(next);
  }

  device::parallel_for(parts, [&](std::size_t part) {
    for_batches_of(
        part, [next = places[part].data(), sorted = sorted_.data()](const Batch& batch, int first, int size) {
          for (int i = 0; i < size; ++i) {
            sorted[next[batch.column[i]]++] = {
                {batch.place[0][i], batch.place[1][i], batch.place[2][i]}, batch.first_point[i], first + i};
          }
        });
  });
}

template class AtomColumns<float>;
template class AtomColumns<double>;

}  // namespace ampforge::pme
