#pragma once

#include <string>

#include "model/model.hpp"
#include "model/syntax.hpp"

namespace ampforge::model {

/// A polynomial in tensors, times all that is not: parameters, masses and functions of `dot_function`.
struct ScaledTensor {
  TensorSum tensor;
  std::vector<Expression> scalars;
};

/// Multiplies out a UFO's Lorentz structure into a sum, with one term for each set of scalars. A summed index
/// keeps its number unless a power or another factor uses that number too. Throws InputError with the cause
/// alone.
[[nodiscard]] std::vector<ScaledTensor> expand_structure(const Expression& structure);

/// The same for a string that has no scalars but numbers, such as a colour structure.
[[nodiscard]] TensorSum expand_tensor(const std::string& structure);

/// Such as "(1,0) Gamma(3,2,-1) ProjM(-1,1)", with " + " between products. Equal only for equal sums.
[[nodiscard]] std::string to_string(const TensorSum& sum);

}  // namespace ampforge::model
