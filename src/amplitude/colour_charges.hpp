#pragma once

#include "amplitude/colour_basis.hpp"

namespace ampforge::amplitude {

/// T . T of a colour representation.
[[nodiscard]] double casimir(int representation);

/// For each pair of different legs, the matrix <a| T_i . T_j |b> between the basis's vectors, by rows.
[[nodiscard]] std::vector<std::vector<double>> charge_matrices(const ColourBasis& basis,
                                                               std::span<const std::array<int, 2>> pairs);

}  // namespace ampforge::amplitude
