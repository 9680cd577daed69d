#pragma once

#include "amplitude/plan.hpp"

namespace ampforge::amplitude {

/// Adds to a plan the amplitude of each diagram with three-point vertices alone, without its colour factor.
/// It adds none to a process with so many that they would cost far more than their sum.
void add_single_diagrams(Plan& plan, const process::Recursion& recursion);

}  // namespace ampforge::amplitude
