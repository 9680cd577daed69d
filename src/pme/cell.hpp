#pragma once

#include <array>

namespace ampforge::pme {

using Vector3 = std::array<double, 3>;
using Matrix3 = std::array<Vector3, 3>;

[[nodiscard]] inline double dot(const Vector3& a, const Vector3& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/// A periodic cell of any shape and orientation.
struct Cell {
  Matrix3 vectors{};  ///< [nm] Rows a, b and c.

  /// Lengths [nm] and angles [degrees] as in crystallography: a lies along x, and b in the xy plane.
  [[nodiscard]] static Cell from_lengths_and_angles(const Vector3& lengths, const Vector3& angles);

  /// Throws InputError for a cell that is flat, not finite, or of absurd size.
  void check() const;

  [[nodiscard]] double volume() const;
  [[nodiscard]] double length(int axis) const;
  /// Row a, dotted with a position, gives fractional coordinate a.
  [[nodiscard]] Matrix3 reciprocal() const;
  /// The distance between the two faces that vector `axis` joins.
  [[nodiscard]] double height(int axis) const;
  [[nodiscard]] Vector3 cartesian(const Vector3& fractional) const;

  bool operator==(const Cell&) const = default;
};

}  // namespace ampforge::pme
