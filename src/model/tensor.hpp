#pragma once

#include <string>

#include "model/model.hpp"

namespace ampforge::model {

/// Multiplies out a UFO's Lorentz or colour string. A summed index keeps its number unless a power or another
/// factor uses that number too. Throws InputError with the cause alone.
[[nodiscard]] TensorSum expand_tensor(const std::string& structure);

/// Such as "(1,0) Gamma(3,2,-1) ProjM(-1,1)", with " + " between products. Equal only for equal sums.
[[nodiscard]] std::string to_string(const TensorSum& sum);

}  // namespace ampforge::model
