#pragma once

#include <array>
#include <complex>

namespace ampforge::amplitude::dirac {

/// Entry (row, column) of a matrix in the chiral basis, whose upper two components are left-handed.
inline std::complex<double> gamma(int mu, int row, int column) {
  using Pauli = std::array<std::complex<double>, 4>;
  constexpr std::array<Pauli, 4> sigma{{{1, 0, 0, 1}, {0, 1, 1, 0}, {0, {0, -1}, {0, 1}, 0}, {1, 0, 0, -1}}};
  if (row / 2 == column / 2) return 0;
  return sigma[mu][2 * (row % 2) + column % 2] * (mu > 0 && row >= 2 ? -1.0 : 1.0);
}

/// C = i gamma^2 gamma^0, whose inverse is its transpose. A barred spinor is (its conjugate field)^T C.
inline double conjugation(int row, int column) {
  if (column != (row ^ 1)) return 0;
  return row == 0 || row == 3 ? 1 : -1;
}

inline double metric(int mu) { return mu == 0 ? 1 : -1; }

/// Parity maps the spinor index i to 3 - i. Summed in this order, the two chiralities take the same steps,
/// which the graph then shares.
constexpr std::array summing_order{0, 1, 3, 2};

}  // namespace ampforge::amplitude::dirac
