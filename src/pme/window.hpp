#pragma once

#include <array>
#include <complex>
#include <functional>
#include <vector>

#include "pme/parameters.hpp"

namespace ampforge::pme {

/// The weights of an atom's stencil points along one axis: for each point a polynomial in the atom's place,
/// whose degree is the order. The window that they make up is continuous, and so is the energy.
class Window {
 public:
  /// Fits `function`, which is given on [0, order], at the nodes of `fit_polynomial`.
  Window(WindowShape shape, int order, const std::function<double(double)>& function);

  /// For the kernels: order + 1 rows of `max_order` columns. Rows are powers, highest first; columns are
  /// points.
  [[nodiscard]] std::vector<double> coefficients() const;

  /// What the stencil reads from a wave on the mesh, over the wave itself, as a function of the atom's place.
  /// Its mean is the window's Fourier transform, and the rest is due to aliases.
  struct Response {
    static constexpr int places = 32;
    using Samples = std::array<std::complex<double>, places>;
    double mean = 0;
    Samples alias{};
    Samples slope_alias{};  ///< The same for the window's derivative.

    /// The mean of a times the conjugate of b.
    [[nodiscard]] static long double overlap(const Samples& a, const Samples& b);
  };
  /// `frequency` is in radians per spacing.
  [[nodiscard]] Response response(double frequency) const;

  /// The factor in the solve step that undoes spreading and gathering.
  [[nodiscard]] double inverse_modulus(double frequency) const;
  /// The same for each index of an axis.
  [[nodiscard]] std::vector<double> inverse_moduli(int points) const;

 private:
  WindowShape shape_;
  int order_;
  std::vector<std::vector<double>> polynomials_;
};

/// Throws InputError unless it is `min_order` to `max_order`.
int checked_order(int order);

/// The cardinal B-spline on [0, order].
[[nodiscard]] double b_spline(int order, double t);
[[nodiscard]] Window b_spline_window(int order);

}  // namespace ampforge::pme
