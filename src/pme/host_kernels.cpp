#include <algorithm>
#include <atomic>
#include <cstring>

#include "device/threads.hpp"
#include "pme/atom_columns.hpp"
#include "pme/mesh_kernels.hpp"
#include "pme/simd_lanes.hpp"

namespace ampforge::pme {
namespace {

template <class Real>
using Column = std::span<const typename AtomColumns<Real>::Entry>;

template <class Real, int order, class Point>
void spread_column(const AtomTask<Real>& task, Column<Real> column, Point* grid) {
  device::run_vectorised([&] {
    const MeshView<Real> mesh = task.mesh;
    bool valid = true;
    for (const auto& entry : column) {
      const Real coefficient = task.coefficients[entry.atom];
      valid &= valid_coefficient(coefficient);
      spread_atom<SimdLanes<Real, order>>(mesh, entry.place, coefficient, grid + entry.first_point);
    }
    if (!valid) std::atomic_ref(*task.invalid) = 1;
  });
}

template <class Real, int order>
void gather_batch(const AtomTask<Real>& task, Column<Real> atoms, Array<Real, 4>* gathered) {
  const MeshView<Real> mesh = task.mesh;
  const Real* const grid = task.grid;
  if constexpr (lane_count(order) * sizeof(Real) == 16) {
    using Lanes = PairedLanes<order>;
    for (std::size_t i = 0; i < atoms.size(); i += 2) {
      const auto& first = atoms[i];
      const auto& second = atoms[std::min(i + 1, atoms.size() - 1)];
      const auto place = [&](int axis) { return Lanes::both(first.place[axis], second.place[axis]); };
      const auto pair =
          gather_atom<Lanes>(mesh, Array<typename Lanes::Value, 3>{place(0), place(1), place(2)},
                             typename Lanes::Stencils{grid + first.first_point, grid + second.first_point});
      std::memcpy(&gathered[i], &pair, sizeof(pair));
    }
  } else {
    for (const auto& atom : atoms)
      *gathered++ = gather_atom<SimdLanes<Real, order>>(mesh, atom.place, grid + atom.first_point);
  }
}

/// In two loops, each of which is short enough for the CPU to overlap several atoms.
template <class Real, int order>
void gather_column(const AtomTask<Real>& shared_task, Column<Real> column) {
  device::run_vectorised([&] {
    const AtomTask<Real> task = shared_task;
    Array<Array<Real, 4>, 64> gathered;
    for (std::size_t first = 0; first < column.size(); first += gathered.size()) {
      const Column<Real> atoms = column.subspan(first, std::min(gathered.size(), column.size() - first));
      gather_batch<Real, order>(task, atoms, gathered.data());
      for (std::size_t i = 0; i < atoms.size(); ++i) store_atom(task, atoms[i].atom, gathered[i]);
    }
  });
}

/// The loops that are compiled for each order.
template <class Real>
struct ColumnLoops {
  void (*spread)(const AtomTask<Real>&, Column<Real>, Real*);
  void (*spread_fixed)(const AtomTask<Real>&, Column<Real>, Int64*);
  void (*gather)(const AtomTask<Real>&, Column<Real>);
};

template <class Real, int order = min_order>
ColumnLoops<Real> loops_of(int wanted) {
  if constexpr (order < max_order) {
    if (wanted > order) return loops_of<Real, order + 1>(wanted);
  }
  return {spread_column<Real, order, Real>, spread_column<Real, order, Int64>, gather_column<Real, order>};
}

template <class Real>
class HostKernels final : public MeshKernels<Real> {
 public:
  explicit HostKernels(int order) : order_(order), loops_(loops_of<Real>(order)) {}

  void sort(const AtomTask<Real>& task) override { columns_.sort(task, order_); }

  void spread(const AtomTask<Real>& task) override {
    for (int colour = 0; colour < AtomColumns<Real>::colours; ++colour) {
      device::parallel_for(columns_.per_colour(), [&](std::size_t index) {
        const Column<Real> column = columns_.column(colour, static_cast<int>(index));
        task.fixed_grid != nullptr ? loops_.spread_fixed(task, column, task.fixed_grid)
                                   : loops_.spread(task, column, task.grid);
      });
    }
  }

  void leave_fixed_point(const AtomTask<Real>& task, Int64 values) override {
    std::transform(task.fixed_grid, task.fixed_grid + values, task.grid, from_fixed_point<Real>);
  }

  void gather(const AtomTask<Real>& task) override {
    device::parallel_for(columns_.per_colour(), [&](std::size_t index) {
      for (int colour = 0; colour < AtomColumns<Real>::colours; ++colour) {
        loops_.gather(task, columns_.column(colour, static_cast<int>(index)));
      }
    });
  }

  [[nodiscard]] int partial_sums(const Index3& size) const override { return size[0]; }

  void weigh(const SpectrumTask<Real>& task, const Interaction& interaction) override {
    device::parallel_for(task.size[0], [&](std::size_t x) {
      Array<double, virial_components> virial{};
      device::run_vectorised([&] {
        for_points_of_plane(task, x, [&](int row, int z) { weigh_point(task, interaction, row, z, virial); });
      });
      std::ranges::copy(virial, task.sums + x * virial_components);
    });
  }

  void convolve(const SpectrumTask<Real>& task) override {
    device::parallel_for(task.size[0], [&](std::size_t x) {
      std::vector<double> energies(task.size[2]);  // By z, so that the loop has no sum and is vectorised.
      device::run_vectorised([&] {
        const SpectrumTask<Real> own = task;
        for_points_of_plane(own, x, [&](int row, int z) { energies[z] += convolve_point(own, row, z); });
      });
      task.sums[x] = 0;
      for (const double energy : energies) task.sums[x] += energy;
    });
  }

 private:
  template <class Visit>
  static void for_points_of_plane(const SpectrumTask<Real>& task, std::size_t x, const Visit& visit) {
    const int first_row = static_cast<int>(x) * task.size[1];
    for (int row = first_row; row < first_row + task.size[1]; ++row) {
      for (int z = 0; z < task.size[2]; ++z) visit(row, z);
    }
  }

  int order_;
  ColumnLoops<Real> loops_;
  AtomColumns<Real> columns_;
};

}  // namespace

template <class Real>
std::unique_ptr<MeshKernels<Real>> make_host_kernels(int order) {
  return std::make_unique<HostKernels<Real>>(order);
}

template std::unique_ptr<MeshKernels<float>> make_host_kernels(int);
template std::unique_ptr<MeshKernels<double>> make_host_kernels(int);

}  // namespace ampforge::pme
