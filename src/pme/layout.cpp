#include "pme/layout.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace ampforge::pme {

Layout Layout::dense(const Box& box, int row_length) {
  const std::int64_t y_stride = row_length == 0 ? box.size[2] : row_length;
  if (y_stride < box.size[2] || y_stride > max_local_values) {
    throw InputError("rows of {} values do not suit {} points along z", y_stride, box.size[2]);
  }
  return {box, y_stride * box.size[1], y_stride};
}

std::int64_t Layout::values() const {
  return box.count() == 0 ? 0 : std::max(box.size[0] * x_stride, box.size[1] * y_stride);
}

void Decomposition::check(int rank_count) const {
  if (std::ranges::min(points) < 1 || std::ranges::max(points) > max_axis_points) {
    throw InputError("the grid is {} x {} x {}, but each axis takes 1 to {} points", points[0], points[1],
                     points[2], max_axis_points);
  }
  if (std::ranges::min(ranks) < 1 || std::int64_t{ranks[0]} * ranks[1] != rank_count) {
    throw InputError(
        "a rank grid of {} x {} does not fit the {} rank(s) that are running; start as many with mpirun -n",
        ranks[0], ranks[1], rank_count);
  }
}

Box Decomposition::owned(int rank) const {
  return slab(slab({{}, points}, 0, rank / ranks[1], ranks[0]), 1, rank % ranks[1], ranks[1]);
}

Box Decomposition::stored(int rank, const Halo& halo) const {
  Box box = owned(rank);
  for (int axis = 0; axis < 3; ++axis) {
    box.begin[axis] -= halo.low[axis];
    box.size[axis] += halo.low[axis] + halo.high[axis];
  }
  return box;
}

int Decomposition::owner(int x, int y) const {
  const auto part = [&](int index, int axis) {
    return static_cast<int>((std::int64_t{index + 1} * ranks[axis] - 1) / points[axis]);
  };
  return part(x, 0) * ranks[1] + part(y, 1);
}

Box slab(Box box, int axis, int part, int parts) {
  const std::int64_t size = box.size[axis];
  const auto start = static_cast<int>(size * part / parts);
  box.begin[axis] += start;
  box.size[axis] = static_cast<int>(size * (part + 1) / parts) - start;
  return box;
}

void check_size(const Layout& layout) {
  if (layout.values() > max_local_values) {
    throw InputError(
        "a rank's part of the grid has {} values, and the limit is {}; use more ranks or a coarser grid",
        layout.values(), max_local_values);
  }
}

}  // namespace ampforge::pme
