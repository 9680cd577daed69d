#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "generator/adaptation.hpp"
#include "generator/integration.hpp"
#include "io/event.hpp"
#include "io/run_info.hpp"

namespace ampforge::generator {

/// The header block with the lines of a script that define a run's model and processes.
constexpr std::string_view proc_card_block = "MG5ProcCard";

/// The events of all its jobs that a gridpack is adapted for, unless it is told of more.
constexpr std::int64_t usual_gridpack_events = 1'000'000;

struct RunRequest {
  std::vector<process::Definition> processes;
  Settings settings;  ///< If `iseed` is 0, a new seed is drawn.
  std::string device = "auto";
  amplitude::Precision precision = amplitude::Precision::f64;
  std::optional<std::filesystem::path> output;  ///< Without it, no events are written.
  std::string command;                          ///< For the file's header.
  std::vector<io::HeaderBlock> header;          ///< More blocks for it. A gridpack needs `proc_card_block`.
  bool zerowidth_tchannel = true;
  /// Gets the events in batches, in the file's order and on the run's thread, with or without `output`.
  std::function<void(std::span<const io::Event>)> use_events;
  std::optional<std::filesystem::path> report;  ///< An HTML page.
  FlowUse flow = FlowUse::automatic;
  bool overwrite = false;  ///< An existing `output`, or an unfinished run of it, may be replaced.
  bool resume = false;     ///< If `output` has an unfinished run, that is completed.
  /// `output` is then a gridpack, adapted for `nevents` events in all, and no events are made.
  bool makes_gridpack = false;
  std::string adapted;                          ///< A gridpack's state, in place of adaptation.
  std::shared_ptr<device::Communicator> ranks;  ///< They all make the same call. Null for this process alone.
};

/// The part of a run with one `@N`.
struct ProcessResult {
  int number = 1;
  double value = 0;
  double error = 0;
};

/// The part of one integrand.
struct GroupResult {
  std::string name;
  int process = 1;
  double value = 0;
  double error = 0;
};

/// With several ranks, only the first has all of it.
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
  std::vector<GroupResult> groups;
  std::vector<Estimate> history;      ///< After each round of trials.
  std::uint64_t matrix_elements = 0;  ///< The trials that got the exact one.
  double strict_efficiency = 0;       ///< See sampling::Unweighter.
  int flows = 0, guides = 0;          ///< The integrands that have one.
};

/// Throws the InputErrors of `run` that need no trial, without compiling anything.
void check_run(const model::Model& model, RunRequest request);

/// A run from settings to events. `note` gets messages for the user. Throws ZeroCrossSection if there is
/// nothing to integrate.
[[nodiscard]] RunResult run(const model::Model& model, RunRequest request, const Progress& progress,
                            const std::function<void(std::string_view)>& note);

}  // namespace ampforge::generator
