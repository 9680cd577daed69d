#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "generator/integration.hpp"
#include "io/event.hpp"
#include "io/run_info.hpp"

namespace ampforge::generator {

/// The most that `RunResult::overweight_share` can be.
constexpr double max_overweight_share = 1e-3;

struct RunRequest {
  std::vector<process::Definition> processes;
  Settings settings;  ///< If `iseed` is 0, a new seed is drawn.
  std::string device = "auto";
  amplitude::Precision precision = amplitude::Precision::f64;
  std::optional<std::filesystem::path> output;  ///< Without it, no events are written.
  std::string command;                          ///< For the file's header.
  std::vector<io::HeaderBlock> header;          ///< More blocks for it.
  bool zerowidth_tchannel = true;
  /// Gets the events in batches, in the file's order and on the run's thread, with or without `output`.
  std::function<void(std::span<const io::Event>)> use_events;
};

/// The part of a run with one `@N`.
struct ProcessResult {
  int number = 1;
  double value = 0;
  double error = 0;
};

struct RunResult {
  bool is_width = false;  ///< The process is a decay: the value is its width [GeV], not a cross section [pb].
  double value = 0;
  double error = 0;
  std::uint64_t events = 0;
  std::uint64_t trials = 0;  ///< After adaptation.
  double overweight_share = 0;
  std::int64_t seed = 0;
  backend::Target target = backend::Target::interpreter;
  double setup_seconds = 0;              ///< Until the samplers are adapted.
  double event_seconds = 0;              ///< From then until the file is whole.
  std::vector<ProcessResult> processes;  ///< By rising number.
  std::vector<io::HeaderBlock> header;   ///< That of the event file.
  std::vector<io::WeightInfo> weights;   ///< Those of io::Event::weights.
};

/// Throws the InputErrors of `run` that need no trial, without compiling anything.
void check_run(const model::Model& model, RunRequest request);

/// A run from settings to events. `note` gets messages for the user. Throws ZeroCrossSection if there is
/// nothing to integrate.
[[nodiscard]] RunResult run(const model::Model& model, RunRequest request, const Progress& progress,
                            const std::function<void(std::string_view)>& note);

}  // namespace ampforge::generator
