#pragma once

#include "amplitude/plan.hpp"

namespace ampforge::amplitude {

/// Whether a product whose branches hold these legs is where the two legs of a pair come together.
[[nodiscard]] bool meets(Subset pair, Subset whole, std::span<const Subset> branches);

/// Massless fermion lines that are cheaper in another basis.
///
/// By parity, the gluon current of a right-handed line is the conjugate of the left-handed one. So where its
/// two legs meet, the configurations a and b that mirror each other give way to (a + b) / 2 and i (a - b) /
/// 2, which are real, and halve the cost of all that they enter. Any pair may be so treated: the sum over
/// helicities just halves. These are the pairs that meet among massless legs alone.
[[nodiscard]] std::vector<Subset> mirrored_pairs(const process::Recursion& recursion, const Plan& plan);

}  // namespace ampforge::amplitude
