#pragma once

#include <vector>

#include "pme/error_model.hpp"
#include "pme/window.hpp"

namespace ampforge::pme {

/// Finds the symmetric, continuous window of one order that has the least aliasing error in an ErrorModel.
/// Unlike a prolate or Kaiser-Bessel window it keeps the long waves clean, which the Coulomb potential
/// amplifies.
class WindowDesigner {
 public:
  explicit WindowDesigner(int order);

  /// For a mesh spacing [nm].
  [[nodiscard]] Window design(const ErrorModel& model, double spacing) const;

 private:
  // The squared error of a good window is below the rounding of its terms in double.
  using Values = std::vector<long double>;

  /// At one frequency, as linear and quadratic forms in the unknowns.
  struct Forms {
    Values mean;
    Values alias;
    Values slope_alias;
  };

  [[nodiscard]] Window window_with(const Values& values) const;

  int order_;
  std::vector<double> nodes_;  ///< The unknowns are the window's values at these places in its first half.
  std::vector<Forms> forms_;
};

/// Throws InputError for parameters out of range.
[[nodiscard]] Window make_window(const Parameters& parameters);

}  // namespace ampforge::pme
