#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <string>

namespace ampforge::model {

/// One operation of an EventFormula, whose value is that of its last step.
struct FormulaStep {
  enum class Kind : std::uint8_t {
    literal,   ///< `number`.
    constant,  ///< Operand 0 indexes the constants.
    alpha_s,
    scale,
    width,
    dot,       ///< The operands are two legs, from 0.
    function,  ///< `name`, an operator or a standard function, of earlier steps.
  };

  Kind kind = Kind::literal;
  std::array<int, 3> operands{-1, -1, -1};
  std::string name;
  std::complex<double> number;
};

/// The names of constants that a run sets: alpha_s at the scale `number` [GeV], and the first coefficient of
/// its beta function.
constexpr std::string_view reference_alpha_s = "alpha_s(Q)";
constexpr std::string_view beta_coefficient = "beta_0";

/// Whether a step can be this function of so many operands.
[[nodiscard]] bool is_traceable(const std::string& name, std::size_t operands);

}  // namespace ampforge::model
