#include "generator/run.hpp"

#include <cmath>
#include <map>
#include <random>

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "core/version.hpp"
#include "generator/defaults.hpp"
#include "generator/event_output.hpp"
#include "generator/run_card.hpp"

namespace ampforge::generator {
namespace {

std::string summary(Integrands& integrands) {
  const RunSetup& setup = integrands.setup();
  std::size_t subprocesses = 0;
  for (std::size_t index = 0; index < integrands.size(); ++index)
    subprocesses += integrands[index].members().size();
  return fmt::format("{} subprocess{} in {} group{} at {:.6g} GeV{}, seed {}, on {}", subprocesses,
                     subprocesses == 1 ? "" : "es", integrands.size(), integrands.size() == 1 ? "" : "s",
                     setup.beams.energy(), setup.pdf_set ? " with " + setup.pdf_set->name : "",
                     setup.settings.iseed, name(setup.target));
}

std::vector<io::HeaderBlock> header_of(const RunSetup& setup, const RunRequest& request,
                                       const Integral& integral) {
  std::vector<io::HeaderBlock> header{
      {"ampforge",
       fmt::format(
           "version = {}\ncommand = {}\nprocess = {}\nmodel = {}\ndevice = {}\nprecision = {}\nseed = {}\n",
           version(), request.command, describe(request.processes), setup.model.name, name(setup.target),
           name(setup.precision), setup.settings.iseed)}};
  header.insert(header.end(), request.header.begin(), request.header.end());
  header.push_back({"MGRunCard", format_run_card(setup.settings)});
  header.push_back({"slha", setup.model.param_card});
  header.push_back(
      {"MGGenerationInfo",
       fmt::format("#  Number of Events        :       {}\n#  Integrated weight (pb)  :       {:.10g}\n",
                   setup.settings.nevents, integral.value)});
  return header;
}

std::vector<ProcessResult> by_process(Integrands& integrands, const RunRequest& request,
                                      const Integral& integral) {
  std::map<int, std::pair<double, double>> sums;
  for (const process::Definition& definition : request.processes) sums[definition.number];
  for (std::size_t index = 0; index < integrands.size(); ++index) {
    auto& [value, variance] = sums[integrands[index].process()];
    value += integral.values[index];
    variance += integral.variances[index];
  }
  std::vector<ProcessResult> results;
  results.reserve(sums.size());
  for (const auto& [number, sum] : sums) results.push_back({number, sum.first, std::sqrt(sum.second)});
  return results;
}

/// The weight of an event that is not overweight.
double common_weight(const Settings& settings, const Integral& integral) {
  if (settings.event_norm == "unity") return 1;
  const double summing = integral.absolute / integral.sample.sum_of_weights;
  return settings.event_norm == "sum" ? summing : summing * static_cast<double>(settings.nevents);
}

io::RunInfo run_info(const RunSetup& setup, const Integral& integral,
                     std::span<const ProcessResult> processes) {
  io::RunInfo info{.weighting = setup.settings.event_norm == "average" ? -4 : -3};
  for (const auto& [number, value, error] : processes)
    info.processes.push_back(
        {number, value, error, integral.sample.largest_weight * common_weight(setup.settings, integral)});
  for (std::size_t side = 0; side < 2; ++side) {
    const Beam& beam = setup.beams.sides[side];
    info.beams[side] = {beam.pdg, beam.energy, beam.hadron ? setup.pdf_set->lhaid : 0};
  }
  return info;
}

/// Returns notes for the user.
std::vector<std::string> prepare_settings(const model::Model& model, RunRequest& request) {
  std::vector<std::string> notes = settle_settings(model, request.processes, request.settings);
  for (std::string& message : check_settings(request.settings)) notes.push_back(std::move(message));
  return notes;
}

RunSetup setup_of(const model::Model& model, const std::optional<model::Model>& widened,
                  const RunRequest& request) {
  return {widened ? *widened : model, model, request.settings, request.precision,
          !request.zerowidth_tchannel};
}

}  // namespace

void check_run(const model::Model& model, RunRequest request) {
  prepare_settings(model, request);
  const auto widened = with_resolvable_widths(model, request.processes, request.settings);
  const Integrands integrands(setup_of(model, widened, request), request.processes);
}

RunResult run(const model::Model& model, RunRequest request, const Progress& progress,
              const std::function<void(std::string_view)>& note) {
  Stopwatch watch;
  for (const std::string& message : prepare_settings(model, request)) note(message);
  Settings& settings = request.settings;
  // A fixed default would give every job of a production the same events.
  while (settings.iseed == 0) settings.iseed = std::random_device{}() >> 2U;

  const auto widened = with_resolvable_widths(model, request.processes, settings);
  Integrands integrands(setup_of(model, widened, request), request.processes);
  std::optional<EventOutput> output;
  if (request.output || request.use_events)
    output.emplace(integrands, EventOutput::Request{request.output, request.use_events}, note);
  integrands.compile(request.device);
  const RunSetup& setup = integrands.setup();
  note(summary(integrands));
  const auto events = static_cast<std::uint64_t>(settings.nevents);
  const std::vector<double> shares = adapt(integrands, events, progress);
  const double setup_seconds = watch.lap();

  sampling::Unweighter unweighter(events, max_overweight_share);
  const Integral integral = integrate(integrands, shares, unweighter, progress);
  std::vector<ProcessResult> processes = by_process(integrands, request, integral);
  std::vector<io::HeaderBlock> header = header_of(setup, request, integral);
  if (output) {
    output->begin(header, run_info(setup, integral, processes), common_weight(settings, integral));
    std::uint64_t written = 0;
    unweighter.deliver(integral.sample, output->batch_size(),
                       [&](std::span<const sampling::Candidate> accepted) {
                         progress("writing", static_cast<double>(written) / static_cast<double>(events));
                         output->append(output->encode(accepted, written));
                         written += accepted.size();
                       });
    output->commit();
  }
  return {setup.beams.is_decay,
          integral.value,
          integral.error,
          events,
          integral.trials,
          integral.sample.overweight_share,
          settings.iseed,
          setup.target,
          setup_seconds,
          watch.lap(),
          std::move(processes),
          std::move(header),
          output ? output->weights() : std::vector<io::WeightInfo>{}};
}

}  // namespace ampforge::generator
