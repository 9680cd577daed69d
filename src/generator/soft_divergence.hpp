#pragma once

#include <optional>

#include "generator/beams.hpp"
#include "generator/channels.hpp"
#include "generator/cuts.hpp"

namespace ampforge::generator {

/// The pole of a divergence, if the cuts let a gluon or photon, or a whole massless pair, have no energy.
/// Sampling finds collinear poles, but reaches these too seldom to refuse them, or to converge.
[[nodiscard]] std::optional<Pole> soft_divergence(const model::Model& model,
                                                  const process::Recursion& recursion,
                                                  const Channels& channels, const Cuts& cuts,
                                                  const Beams& beams);

}  // namespace ampforge::generator
