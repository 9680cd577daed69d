#pragma once

#include <span>
#include <vector>

#include "graph/complex.hpp"
#include "kinematics/four_vector.hpp"
#include "process/definition.hpp"

namespace ampforge::amplitude {

using graph::Complex;
using graph::Real;
using kinematics::FourVector;

/// A propagator's numerator applied to an amputated current, whose legs carry the outgoing momentum `p`: 1,
/// or (-pslash + m) C^-1, or 1 - p p / M^2 (unitary gauge; Feynman gauge if massless), or that of Fierz and
/// Pauli (de Donder gauge if massless). `mass_term` is m for a fermion, and else 1 / M^2 or zero.
void apply_numerator(int spin, const FourVector& p, const Complex& mass_term, std::span<Complex> current);

/// What takes the place of numerator and denominator, row by row, for a model's own propagator or for some
/// `helicities` of a standard one. `factors` holds the value of each term's formula for the first kind, and
/// one over the denominator and the mass term for the second. Throws InputError if it is not supported.
[[nodiscard]] std::vector<Complex> propagator_matrix(const model::Model& model,
                                                     const model::Particle& particle,
                                                     const process::Polarisation& helicities,
                                                     const FourVector& p, std::span<const Complex> factors);

}  // namespace ampforge::amplitude
