#pragma once

#include <optional>

#include "device/communicator.hpp"
#include "pme/parameters.hpp"
#include "pme/queue.hpp"
#include "pme/system.hpp"

namespace ampforge::pme {

/// An accuracy, and those parameters that are not left to the library.
struct Request {
  /// [kJ/mol/nm] The RMS over the atoms of the error in the total Coulomb force, that of the cutoff included.
  double force_error = 0.01;
  Precision precision = Precision::f64;
  WindowShape window = WindowShape::b_spline;
  SplitShape split = SplitShape::gaussian;
  std::optional<double> cutoff;  ///< [nm] See `cutoff_for`.
  std::optional<double> beta;
  std::optional<Index3> grid;
  std::optional<int> order;
  bool may_miss =
      false;  ///< Whether to come close, and not fail, where the fixed parameters rule the accuracy out.
};

struct Choice {
  Parameters parameters;
  double force_error = 0;  ///< [kJ/mol/nm] As measured.
};

/// [nm] Along each cell vector.
[[nodiscard]] Vector3 spacings_of(const Cell& cell, const Index3& grid);

/// The request's cutoff if it has one. For a Gaussian split with a given beta, one at which the real-space
/// sum has converged. Otherwise 1 nm, or in a dilute system the radius that holds 100 atoms.
[[nodiscard]] double cutoff_for(const Request& request, const Cell& cell, std::size_t atoms);

/// Collective. The fastest parameters found that meet the request on this configuration. A model proposes
/// them, and their error is then measured on the first rank. Throws InputError if the request cannot be met.
[[nodiscard]] Choice choose_parameters(const System& held, const Request& request,
                                       device::Communicator& ranks);

/// [kJ/mol/nm] The error that Request::force_error bounds, measured against a far more accurate Ewald sum.
[[nodiscard]] double measure_force_error(const System& whole, const Parameters& parameters,
                                         Precision precision);

}  // namespace ampforge::pme
