#pragma once

#include <functional>

#include "backend/target.hpp"
#include "pwa/generate/settings.hpp"
#include "pwa/model.hpp"
#include "pwa/samples/readers.hpp"

namespace ampforge::pwa {

struct Generation {
  std::uint64_t events = 100'000;
  std::uint64_t seed = 1;
  bool is_flat = false;      ///< Leaves out the intensity.
  bool is_weighted = false;  ///< Keeps every trial, with weights whose mean is about 1.
  backend::Target target = backend::Target::interpreter;
  graph::Type precision = graph::Type::f64;  ///< Of the intensity.
  /// Takes the share of the work that is done.
  std::function<void(double)> progress = [](double) {};
};

/// The target for a `--device` value, by the size of the work.
[[nodiscard]] backend::Target choose_target(std::string_view device, const Reaction& reaction,
                                            const Generation& generation);

struct GenerationSummary {
  std::uint64_t trials = 0;
  double setup_seconds = 0;
};

/// Hands exactly `generation.events` events to `use`, in blocks. They do not depend on the number of threads.
GenerationSummary generate(const Model& model, const Reaction& reaction, const Production& production,
                           const Generation& generation, const EventUser& use);

}  // namespace ampforge::pwa
