#pragma once

#include "pme/cell.hpp"
#include "pme/kernels/atoms.hpp"
#include "pme/layout.hpp"

namespace ampforge::pme {

/// The geometry of the block `owned` of a mesh. Strides and window are left unset.
template <class Real>
[[nodiscard]] MeshView<Real> view_of(const Cell& cell, const Index3& points, const Box& owned) {
  const Matrix3 reciprocal = cell.reciprocal();
  MeshView<Real> view{.owned = owned.size};
  for (int axis = 0; axis < 3; ++axis) {
    for (int k = 0; k < 3; ++k) {
      view.reciprocal[axis][k] = static_cast<Real>(reciprocal[axis][k]);
      view.gradient[axis][k] = static_cast<Real>(reciprocal[axis][k] * points[axis]);
    }
    view.points[axis] = static_cast<Real>(points[axis]);
    view.centre[axis] = static_cast<Real>((owned.begin[axis] + 0.5 * owned.size[axis]) / points[axis]);
  }
  return view;
}

}  // namespace ampforge::pme
