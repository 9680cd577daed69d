#pragma once

#include <array>
#include <cstdint>

namespace ampforge::pme {

/// Along x, y and z.
using Index3 = std::array<int, 3>;

constexpr int max_axis_points = 8192;
/// In the array of one rank, halos and padding included.
constexpr std::int64_t max_local_values = std::int64_t{1} << 30;

/// Points of a periodic grid. Indices may lie outside the grid, and then name its images.
struct Box {
  Index3 begin{};
  Index3 size{};

  [[nodiscard]] std::int64_t count() const { return std::int64_t{size[0]} * size[1] * size[2]; }
};

/// How an array stores a box. Its first value is the point `box.begin`, and z has stride 1.
struct Layout {
  Box box;
  std::int64_t x_stride = 0;
  std::int64_t y_stride = 0;

  /// x slowest, with rows of `row_length` values, or without padding if that is 0.
  [[nodiscard]] static Layout dense(const Box& box, int row_length = 0);

  /// The place of a point of the box.
  [[nodiscard]] std::int64_t at(const Index3& point) const {
    return (point[0] - box.begin[0]) * x_stride + (point[1] - box.begin[1]) * y_stride + point[2] -
           box.begin[2];
  }
  /// The length of the array.
  [[nodiscard]] std::int64_t values() const;
};

/// The points that a rank stores beyond its own block, on each side.
struct Halo {
  Index3 low{};
  Index3 high{};
};

/// A grid shared among Px by Py ranks, numbered rx * Py + ry. Nothing is split along z.
struct Decomposition {
  Index3 points{};
  std::array<int, 2> ranks{1, 1};

  /// Throws InputError unless the sizes are valid and there are `rank_count` ranks.
  void check(int rank_count) const;

  /// Along x it starts at floor(rx Kx / Px). It is empty for some ranks if there are more ranks than planes.
  [[nodiscard]] Box owned(int rank) const;
  /// The owned block and its halo.
  [[nodiscard]] Box stored(int rank, const Halo& halo) const;
  [[nodiscard]] int owner(int x, int y) const;
};

/// `box` with only part number `part` of `parts` along `axis`.
[[nodiscard]] Box slab(Box box, int axis, int part, int parts);

/// Throws InputError if the array is longer than `max_local_values`.
void check_size(const Layout& layout);

}  // namespace ampforge::pme
