#pragma once

#include <vector>

#include "amplitude/matrix_element.hpp"

namespace ampforge::amplitude {

/// A kernel for the correlated Born values that subtraction at next-to-leading order needs, in f64. It reads
/// the columns of `Columns`. The results are normalised as the matrix element B, which is output column 0.
struct CorrelationKernel {
  static constexpr int zero = -1;  ///< In place of a column.

  graph::Kernel kernel;
  std::vector<double> parameters;
  int outputs = 1;
  /// The column of <M| T_i . T_j |M> at [i][j]. Each row adds up to zero.
  /// Source: S. Catani and M. H. Seymour, hep-ph/9605323.
  std::vector<int> colour_columns;
  /// The column of B^{mu nu} at [leg][mu][nu]: for a massless vector the real part of the sum of
  /// M_a M_b* e_a^mu e_b^nu over its transverse polarisations, so that -g_{mu nu} B^{mu nu} = B.
  /// Source: S. Frixione, P. Nason and C. Oleari, arXiv:0709.2092.
  std::vector<int> spin_columns;
};

/// Throws InputError if the process has too many colour structures, or a polarised gluon or photon.
[[nodiscard]] CorrelationKernel correlation_kernel(const model::Model& model,
                                                   const process::Recursion& recursion, bool t_channel_widths,
                                                   Device device);

}  // namespace ampforge::amplitude
