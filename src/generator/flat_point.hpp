#pragma once

#include "kinematics/rambo.hpp"
#include "process/recursion.hpp"

namespace ampforge::generator {

/// A RAMBO point with the momenta of all legs, in their rest frame and with the beams along z, from four
/// uniform numbers for each final particle. A decay ignores `energy` [GeV]. Throws InputError if there is no
/// phase space.
[[nodiscard]] kinematics::PhaseSpacePoint flat_point(const model::Model& model,
                                                     std::span<const process::Leg> legs, double energy,
                                                     std::span<const graph::Real> uniform);

}  // namespace ampforge::generator
