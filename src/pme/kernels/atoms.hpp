#pragma once

#include "pme/kernels/host.hpp"

/// Spreading and gathering for one atom. They are written over `Lanes`, the points of a stencil row along z:
/// a SIMD vector on a CPU and a group of threads on a GPU.
namespace ampforge::pme {

constexpr int min_order = 3;
constexpr int max_order = 8;
/// Inputs beyond these are refused: a charge [e], and a distance from the origin [cells].
constexpr double max_coefficient = 1e4;
constexpr double max_cells_away = 1e5;
/// The reproducible mode adds integers, in units of 2^-40.
constexpr double fixed_point_scale = 1099511627776.0;

/// Lanes from the order on carry zero weight, and reach into the padding of the grid's rows.
AMPFORGE_KERNEL constexpr int lane_count(int order) { return order <= 4 ? 4 : max_order; }

/// A rank's part of the mesh.
template <class Real>
struct MeshView {
  Array<Array<Real, 3>, 3> reciprocal{};  ///< Row a, dotted with a position, gives fractional coordinate a.
  Array<Array<Real, 3>, 3> gradient{};    ///< The same for grid coordinate a.
  Array<Real, 3> points{};                ///< Of the whole mesh.
  Array<Real, 3> centre{};                ///< Of the owned block, in fractional coordinates.
  Array<int, 3> owned{};
  int x_stride = 0;
  int y_stride = 0;
  const Real* window = nullptr;  ///< Window::coefficients.
};

/// An atom's first stencil point in the owned block, and its place in that grid cell, in [-1/2, 1/2].
template <class Real>
struct Site {
  Array<int, 3> cell;
  Array<Real, 3> place;
  int invalid;  ///< 0 or 1. Not a bool, which would keep loops from being vectorised.
};

/// The atoms of a rank, with one set of coefficients: charges, or square roots of C6.
template <class Real>
struct AtomTask {
  MeshView<Real> mesh;
  const Real* positions = nullptr;
  const Real* coefficients = nullptr;
  Real* grid = nullptr;
  Int64* fixed_grid = nullptr;  ///< If set, spreading goes here instead.
  Real* forces = nullptr;
  Real* potentials = nullptr;  ///< May be null.
  int* invalid = nullptr;      ///< Set to 1 on meeting an atom that must be refused.
  Real force_weight = 1;
  int count = 0;
  bool adds_forces = false;
};

template <class Real>
AMPFORGE_KERNEL bool valid_coefficient(Real coefficient) {
  return fabs(coefficient) <= Real(max_coefficient);
}

/// Takes the image nearest to the owned block. An atom that rounding puts just outside counts to the
/// outermost cell, whose polynomials hold there too, and an invalid one gets some cell of the block.
template <class Real>
AMPFORGE_KERNEL Site<Real> locate(const MeshView<Real>& mesh, const Real* position) {
  Site<Real> site;
  site.invalid = 0;
  AMPFORGE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const Array<Real, 3>& row = mesh.reciprocal[axis];
    const Real fraction =
        row[0] * position[0] + row[1] * position[1] + row[2] * position[2] - mesh.centre[axis];
    site.invalid |= fabs(fraction) <= Real(max_cells_away) ? 0 : 1;
    const Real owned = Real(mesh.owned[axis]);
    const Real u = (fraction - floor(fraction + Real(0.5))) * mesh.points[axis] + Real(0.5) * owned;
    const Real not_below = u > 0 ? u : 0;
    site.cell[axis] = int(not_below < owned - 1 ? not_below : owned - 1);
    site.place[axis] = u - Real(site.cell[axis]) - Real(0.5);
  }
  return site;
}

template <class Real>
AMPFORGE_KERNEL int first_point(const MeshView<Real>& mesh, const Site<Real>& site) {
  return site.cell[0] * mesh.x_stride + site.cell[1] * mesh.y_stride + site.cell[2];
}

/// The window at the stencil's points along one axis, and its derivative by the atom's place.
template <class Lanes>
struct Weights {
  typename Lanes::Value value, slope;
};

template <class Lanes, class Real, class Place>
AMPFORGE_KERNEL Weights<Lanes> weights(const Real* window, const Place& place) {
  const auto leading = Lanes::load(window);
  Weights<Lanes> result{leading * place + Lanes::load(window + max_order), leading};
  AMPFORGE_UNROLL
  for (int term = 2; term <= Lanes::order; ++term) {
    result.slope = result.slope * place + result.value;
    result.value = result.value * place + Lanes::load(window + term * max_order);
  }
  return result;
}

/// `stencil` is the atom's first point, in a grid of Real or of integers.
template <class Lanes, class Real, class Point>
AMPFORGE_KERNEL void spread_atom(const MeshView<Real>& mesh, const Array<Real, 3>& place, Real coefficient,
                                 Point* stencil) {
  const auto along_x = weights<Lanes>(mesh.window, place[0]).value;
  const auto along_y = weights<Lanes>(mesh.window, place[1]).value;
  const auto along_z = weights<Lanes>(mesh.window, place[2]).value * coefficient;
  Array<typename Lanes::Value, Lanes::order> plane;
  AMPFORGE_UNROLL
  for (int y = 0; y < Lanes::order; ++y) plane[y] = along_z * Lanes::pick(along_y, y);
  AMPFORGE_UNROLL
  for (int x = 0; x < Lanes::order; ++x) {
    const Real weight = Lanes::pick(along_x, x);
    Point* const rows = stencil + x * mesh.x_stride;
    AMPFORGE_UNROLL
    for (int y = 0; y < Lanes::order; ++y) Lanes::add_to(rows + y * mesh.y_stride, plane[y] * weight);
  }
}

/// The potential's derivatives along the three grid axes, per grid spacing, and then the potential itself.
/// Lanes that hold several atoms have types of their own for the place, the stencil and the result.
template <class Lanes, class Real, class Place, class Stencil>
AMPFORGE_KERNEL auto gather_atom(const MeshView<Real>& mesh, const Array<Place, 3>& place, Stencil stencil) {
  using Value = typename Lanes::Value;
  const auto along_x = weights<Lanes>(mesh.window, place[0]);
  const auto along_y = weights<Lanes>(mesh.window, place[1]);
  Value sum{};
  Value x_slope{};
  Value y_slope{};
  AMPFORGE_UNROLL
  for (int x = 0; x < Lanes::order; ++x) {
    const Stencil rows = stencil + x * mesh.x_stride;
    const Value first = Lanes::load_row(rows);
    Value plane = first * Lanes::pick(along_y.value, 0);
    Value plane_slope = first * Lanes::pick(along_y.slope, 0);
    AMPFORGE_UNROLL
    for (int y = 1; y < Lanes::order; ++y) {
      const Value row = Lanes::load_row(rows + y * mesh.y_stride);
      plane += row * Lanes::pick(along_y.value, y);
      plane_slope += row * Lanes::pick(along_y.slope, y);
    }
    const auto weight = Lanes::pick(along_x.value, x);
    sum += plane * weight;
    y_slope += plane_slope * weight;
    x_slope += plane * Lanes::pick(along_x.slope, x);
  }
  const auto along_z = weights<Lanes>(mesh.window, place[2]);
  return Lanes::totals(x_slope * along_z.value, y_slope * along_z.value, sum * along_z.slope,
                       sum * along_z.value);
}

template <class Real>
AMPFORGE_KERNEL void store_atom(const AtomTask<Real>& task, Int64 atom, const Array<Real, 4>& gathered) {
  const MeshView<Real>& mesh = task.mesh;
  const Real factor = -task.force_weight * task.coefficients[atom];
  Real* const force = task.forces + 3 * atom;
  AMPFORGE_UNROLL
  for (int k = 0; k < 3; ++k) {
    const Real component = factor * (gathered[0] * mesh.gradient[0][k] + gathered[1] * mesh.gradient[1][k] +
                                     gathered[2] * mesh.gradient[2][k]);
    force[k] = task.adds_forces ? force[k] + component : component;
  }
  if (task.potentials != nullptr) task.potentials[atom] = gathered[3];
}

template <class Real>
AMPFORGE_KERNEL Int64 to_fixed_point(Real value) {
  const Real scaled = floor(value * Real(fixed_point_scale) + Real(0.5));
  return fabs(scaled) < Real(1e18) ? Int64(scaled) : 0;  // Otherwise the atom is refused.
}

template <class Real>
AMPFORGE_KERNEL Real from_fixed_point(Int64 value) {
  return Real(value) * Real(1 / fixed_point_scale);
}

}  // namespace ampforge::pme
