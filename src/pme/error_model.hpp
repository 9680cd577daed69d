#pragma once

#include <array>

#include "pme/parameters.hpp"
#include "pme/system.hpp"
#include "pme/window.hpp"

namespace ampforge::pme {

/// Estimates the force error of charges without correlations. A squared error here is the integral over space
/// of the squared error in the force between two unit charges [1/nm], and independent errors add. Sources:
/// Hockney and Eastwood (1988), chapter 8; Kolafa and Perram, Mol. Simul. 9, 351 (1992).
///
/// To first order in the aliases the mesh error is a sum over the axes. Each term is an integral over one
/// frequency, of a factor from the window times a weight from the split.
class ErrorModel {
 public:
  static constexpr int frequencies = 24;
  /// [radians per spacing]
  [[nodiscard]] static double frequency(int index);

  /// Takes beta, cutoff and split.
  explicit ErrorModel(const Parameters& parameters);

  [[nodiscard]] double beta() const { return beta_; }
  /// The squared error that is left with a perfect mesh.
  [[nodiscard]] static double truncation(const Parameters& parameters);
  /// The squared error with this window and these spacings [nm].
  [[nodiscard]] double total(const Window& window, const Vector3& spacings) const;

  /// What each kind of error at one frequency, squared and relative to the signal, adds to the squared error.
  struct Weights {
    double alias = 0;
    double slope_alias = 0;
    double amplitude = 0;
  };
  [[nodiscard]] Weights weights(int index, double spacing) const;

 private:
  static constexpr int samples = 256;
  using Table = std::array<double, samples + 1>;
  [[nodiscard]] double at(const Table& table, double wave_number) const;

  double beta_;
  double truncation_;
  double step_;  ///< [1/nm] Between the samples of the wave number.
  // Squares, integrated over the plane of wave vectors with one component fixed.
  Table potential_{};
  Table field_{};
  Table field_beyond_{};  ///< Integrated over that component too, from there on.
};

/// [kJ/mol/nm] The RMS force error of the system for a squared error of 1.
[[nodiscard]] double error_scale(const System& whole);

}  // namespace ampforge::pme
