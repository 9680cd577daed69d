#pragma once

#include "pme/kernels/host.hpp"
#include "pme/kernels/series.hpp"

/// The solve step, for one wave vector. Source: Essmann et al., J. Chem. Phys. 103, 8577 (1995).
namespace ampforge::pme {

constexpr double pi = 3.14159265358979323846;
constexpr double coulomb_constant = 138.935457644382;  ///< [kJ/mol nm/e^2]

/// The long-range part of a pair interaction in Fourier space.
struct Interaction {
  enum class Kind { gaussian_coulomb, prolate_coulomb, dispersion };
  Kind kind = Kind::gaussian_coulomb;
  double scale = 0;  ///< [nm^2] The damping is a function of scale * m^2.
  Series damping;    ///< That function for the prolate split, where it is zero from 1 on.
};

/// g and its derivative by m^2, for a wave vector m [1/nm] that has no factor of 2 pi.
AMPFORGE_KERNEL Sloped transform(const Interaction& interaction, double m2) {
  const double x = interaction.scale * m2;
  if (interaction.kind == Interaction::Kind::dispersion) {
    const double pi_beta_squared = pi * pi * pi / interaction.scale;
    const double factor = pi_beta_squared * sqrt(pi_beta_squared);
    const double gaussian = exp(-x);
    const double tail = sqrt(pi * x) * erfc(sqrt(x));
    return {-factor / 3 * ((1 - 2 * x) * gaussian + 2 * x * tail),
            factor * interaction.scale * (gaussian - tail)};
  }
  if (m2 == 0) return {};
  Sloped damping;
  if (interaction.kind == Interaction::Kind::gaussian_coulomb) {
    damping.value = exp(-x);
    damping.slope = -damping.value;
  } else if (x < 1) {
    damping = evaluate(interaction.damping, x);
  }
  const double inverse = 1 / m2;
  const double bare = coulomb_constant / pi * inverse;
  return {bare * damping.value, bare * (interaction.scale * damping.slope - damping.value * inverse)};
}

/// A rank's box of the half-complex spectrum. It holds every x, and is stored without gaps, z fastest.
template <class Real>
struct SpectrumTask {
  Array<Array<double, 3>, 3> reciprocal{};  ///< Row a is the wave vector of index 1 on axis a.
  Array<const double*, 3> inverse_moduli{};
  double inverse_volume = 0;
  Real* spectrum = nullptr;   ///< Real and imaginary parts in turn.
  Real* influence = nullptr;  ///< The factor of each wave vector.
  double* sums = nullptr;     ///< Partial sums, a set for each block of work.
  Array<int, 3> points{};     ///< Of the whole mesh.
  Array<int, 3> begin{};
  Array<int, 3> size{};
};

/// How many wave vectors of the full spectrum an index of the half spectrum stands for.
AMPFORGE_KERNEL int multiplicity(int z, int z_points) { return z == 0 || 2 * z == z_points ? 1 : 2; }

constexpr int virial_components = 6;  ///< xx, yy, zz, xy, xz, yz

/// Sets the influence function at one point of row x * size[1] + y, and adds that point's virial.
/// An index at half the points stands for both of its signs, whose wave vectors differ in length in a skewed
/// cell. Their mean keeps the spectrum Hermitian, and gives the result of a full complex transform.
template <class Real>
AMPFORGE_KERNEL void weigh_point(const SpectrumTask<Real>& task, const Interaction& interaction, int row,
                                 int z, Array<double, virial_components>& virial) {
  const Array<int, 3> index{row / task.size[1], task.begin[1] + row % task.size[1], task.begin[2] + z};
  Array<double, 3> definite{};
  Array<double, 3> ambiguous{};
  double factor = task.inverse_volume;
  int signs = 1;
  AMPFORGE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    const int points = task.points[axis];
    const int n = 2 * index[axis] < points ? index[axis] : index[axis] - points;
    const bool halfway = 2 * index[axis] == points;
    if (halfway) signs = 2;
    AMPFORGE_UNROLL
    for (int k = 0; k < 3; ++k) {
      definite[k] += (halfway ? 0 : n) * task.reciprocal[axis][k];
      ambiguous[k] += (halfway ? n : 0) * task.reciprocal[axis][k];
    }
    factor *= task.inverse_moduli[axis][index[axis]];
  }
  if (signs == 2) factor /= 2;

  const Int64 point = Int64(row) * task.size[2] + z;
  const double real = task.spectrum[2 * point];
  const double imaginary = task.spectrum[2 * point + 1];
  const double power =
      0.5 * multiplicity(index[2], task.points[2]) * (real * real + imaginary * imaginary) * factor;
  double influence = 0;
  for (int side = 0; side < signs; ++side) {
    const double sign = 1 - 2 * side;
    const Array<double, 3> m{definite[0] + sign * ambiguous[0], definite[1] + sign * ambiguous[1],
                             definite[2] + sign * ambiguous[2]};
    const Sloped g = transform(interaction, m[0] * m[0] + m[1] * m[1] + m[2] * m[2]);
    influence += g.value * factor;
    AMPFORGE_UNROLL
    for (int k = 0; k < 3; ++k) virial[k] -= power * (0.5 * g.value + g.slope * m[k] * m[k]);
    virial[3] -= power * g.slope * m[0] * m[1];
    virial[4] -= power * g.slope * m[0] * m[2];
    virial[5] -= power * g.slope * m[1] * m[2];
  }
  constexpr double negligible = 1e-25;  // Smaller factors would lead to denormal floats, which are slow.
  task.influence[point] = fabs(influence) < negligible ? Real(0) : Real(influence);
}

/// Multiplies one point by the influence function, and returns its energy [kJ/mol].
template <class Real>
AMPFORGE_KERNEL Real convolve_point(const SpectrumTask<Real>& task, int row, int z) {
  const Int64 point = Int64(row) * task.size[2] + z;
  const Real influence = task.influence[point];
  const Real real = task.spectrum[2 * point];
  const Real imaginary = task.spectrum[2 * point + 1];
  task.spectrum[2 * point] = influence * real;
  task.spectrum[2 * point + 1] = influence * imaginary;
  return Real(0.5) * Real(multiplicity(task.begin[2] + z, task.points[2])) * influence *
         (real * real + imaginary * imaginary);
}

}  // namespace ampforge::pme
