#pragma once

#include <optional>

#include "pme/kernels/spectrum.hpp"
#include "pme/parameters.hpp"
#include "pme/prolate.hpp"

namespace ampforge::pme {

/// The division of 1/r into a smooth part for the mesh and a short-range rest.
/// The prolate split follows Liang, Lu, Barnett, Greengard and Jiang, arXiv:2505.09727.
class Split {
 public:
  /// Throws InputError for a beta, or for a prolate split a cutoff, out of range.
  explicit Split(const Parameters& parameters);

  /// [1/nm] The mesh's share of 1/r.
  [[nodiscard]] double long_range(double r) const;
  /// [nm] From here on the short-range rest is below rounding errors.
  [[nodiscard]] double range() const;
  /// [nm^2] The short-range rest, integrated over all space.
  [[nodiscard]] double short_range_integral() const;
  [[nodiscard]] Interaction interaction() const;

 private:
  double beta_;
  double cutoff_;
  std::optional<Prolate> prolate_;
};

/// Of the prolate split whose cloud has the curvature of a Gaussian with this beta.
[[nodiscard]] inline double split_bandwidth(double beta, double cutoff) {
  return 2 * beta * beta * cutoff * cutoff;
}

/// The mesh's share of -1/r^6.
[[nodiscard]] Interaction dispersion_interaction(double beta);

}  // namespace ampforge::pme
