#pragma once

#include <complex>
#include <string>
#include <unordered_map>
#include <vector>

#include "model/syntax.hpp"

namespace ampforge::model {

using Number = std::complex<double>;

/// An entry of a UFO's function library.
struct Function {
  std::vector<std::string> arguments;
  std::string formula;
};

using Functions = std::unordered_map<std::string, Function>;

/// The names that formulae can use.
struct Scope {
  const Functions* functions = nullptr;
  std::unordered_map<std::string, Number> values;
  std::unordered_map<std::string, std::string> faults;  ///< Why a parameter has no value.
};

/// Division is never integer division. A sum that cancels to within rounding is exactly zero, in its real and
/// imaginary parts separately. Throws InputError with the cause alone.
[[nodiscard]] Number evaluate(const Expression& formula, const Scope& scope);

/// Whether this is `cmath` or `math`.
[[nodiscard]] bool is_maths_module(const Expression& node);

}  // namespace ampforge::model
