#include "pme/cell.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.hpp"

namespace ampforge::pme {
namespace {

constexpr double min_length = 1e-3;  // [nm]
constexpr double max_length = 1e6;
constexpr double min_fullness = 1e-6;  // The volume over the product of the lengths.

Vector3 cross(const Vector3& a, const Vector3& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double determinant(const Matrix3& rows) { return dot(rows[0], cross(rows[1], rows[2])); }

/// Exactly 0 for a right angle.
double cosine(double degrees) { return std::sin((90 - degrees) * std::numbers::pi / 180); }

}  // namespace

Cell Cell::from_lengths_and_angles(const Vector3& lengths, const Vector3& angles) {
  const auto [a, b, c] = lengths;
  const double cos_gamma = cosine(angles[2]);
  const double sin_gamma = std::sqrt(1 - cos_gamma * cos_gamma);
  const double x = cosine(angles[1]);
  const double y = (cosine(angles[0]) - x * cos_gamma) / sin_gamma;
  const double z_squared = 1 - x * x - y * y;
  if (!(std::ranges::min(angles) > 0 && std::ranges::max(angles) < 180 && z_squared > 0)) {
    throw InputError("no cell has the angles {}, {} and {} degrees", angles[0], angles[1], angles[2]);
  }
  if (!(std::ranges::min(lengths) > 0)) throw InputError("the cell's lengths must be positive");
  const Cell cell{{{{a, 0, 0}, {b * cos_gamma, b * sin_gamma, 0}, {c * x, c * y, c * std::sqrt(z_squared)}}}};
  cell.check();
  return cell;
}

void Cell::check() const {
  for (int axis = 0; axis < 3; ++axis) {
    if (!(length(axis) >= min_length && length(axis) <= max_length)) {
      throw InputError("cell vector {} is {:g} nm long, but must be {:g} to {:g} nm", "abc"[axis],
                       length(axis), min_length, max_length);
    }
  }
  if (volume() < min_fullness * length(0) * length(1) * length(2)) {
    throw InputError("the cell is degenerate: its three vectors lie in one plane");
  }
}

double Cell::volume() const { return std::abs(determinant(vectors)); }

double Cell::length(int axis) const { return std::sqrt(dot(vectors[axis], vectors[axis])); }

Matrix3 Cell::reciprocal() const {
  const double signed_volume = determinant(vectors);
  Matrix3 rows{};
  for (int axis = 0; axis < 3; ++axis) {
    rows[axis] = cross(vectors[(axis + 1) % 3], vectors[(axis + 2) % 3]);
    for (double& component : rows[axis]) component /= signed_volume;
  }
  return rows;
}

double Cell::height(int axis) const {
  const Vector3 normal = reciprocal()[axis];
  return 1 / std::sqrt(dot(normal, normal));
}

Vector3 Cell::cartesian(const Vector3& fractional) const {
  Vector3 position{};
  for (int k = 0; k < 3; ++k) position[k] = dot(fractional, {vectors[0][k], vectors[1][k], vectors[2][k]});
  return position;
}

}  // namespace ampforge::pme
