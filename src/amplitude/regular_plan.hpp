#pragma once

#include "amplitude/plan.hpp"

namespace ampforge::amplitude {

/// Rewrites a plan so that the colour components of a current are sums of the same kinds of terms. That costs
/// some arithmetic, but a GPU needs many rows of few routines.
///
/// Terms that differ only in one branch's colour component become one term of a combination of components, as
/// Kleiss-Kuijf relations give gluon currents of every ordering. Other products become tasks of their own.
void make_regular(Plan& plan);

}  // namespace ampforge::amplitude
