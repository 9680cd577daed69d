#pragma once

#include "pwa/generate/generator.hpp"

namespace ampforge::pwa {

struct Rates {
  double intensities = 0;  ///< Per second, on events that follow the model and lie where the kernel runs.
  double events = 0;       ///< Unweighted events per second, the set-up included and without a file.
  double efficiency = 0;
  std::uint64_t operations = 0;  ///< For one intensity.
};

/// Generates the events of `generation`, and then times the intensity on some of them for about a second.
[[nodiscard]] Rates measure_rates(const Model& model, const Reaction& reaction, const Production& production,
                                  const Generation& generation);

/// Seconds for one call, from as many as fit in about a second.
[[nodiscard]] double seconds_per_call(const std::function<void()>& call);

}  // namespace ampforge::pwa
