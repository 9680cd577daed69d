#include "generator/run.hpp"

#include <random>

#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "core/version.hpp"
#include "generator/event_records.hpp"
#include "generator/run_card.hpp"
#include "io/lhe_writer.hpp"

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

std::vector<io::HeaderBlock> header_of(const RunSetup& setup, const RunRequest& request) {
  const std::string origin = fmt::format(
      "version = {}\ncommand = {}\nprocess = {}\nmodel = {}\ndevice = {}\nprecision = {}\nseed = {}\n",
      version(), request.command, request.process, setup.model.name, name(setup.target),
      name(setup.precision), setup.settings.iseed);
  return {
      {"ampforge", origin}, {"MGRunCard", format_run_card(setup.settings)}, {"slha", setup.model.param_card}};
}

/// The weight of an event that is not overweight.
double common_weight(const Settings& settings, const Integral& integral) {
  if (settings.event_norm == "unity") return 1;
  const double summing = integral.absolute / integral.sample.sum_of_weights;
  return settings.event_norm == "sum" ? summing : summing * static_cast<double>(settings.nevents);
}

io::RunInfo run_info(const RunSetup& setup, const Integral& integral) {
  io::RunInfo info{.processes = {{1, integral.value, integral.error,
                                  integral.sample.largest_weight * common_weight(setup.settings, integral)}},
                   .weighting = setup.settings.event_norm == "average" ? -4 : -3};
  for (std::size_t side = 0; side < 2; ++side) {
    const Beam& beam = setup.beams.sides[side];
    info.beams[side] = {beam.pdg, beam.energy, beam.hadron ? setup.pdf_set->lhaid : 0};
  }
  return info;
}

}  // namespace

RunResult run(const model::Model& model, RunRequest request, const Progress& progress,
              const std::function<void(std::string_view)>& note) {
  Stopwatch watch;
  const process::Definition definition = process::parse_process(model, request.process);
  Settings& settings = request.settings;
  settle_defaults(model, definition, settings);
  for (const std::string& message : check_settings(settings)) note(message);
  // A fixed default would give every job of a production the same events.
  while (settings.iseed == 0) settings.iseed = std::random_device{}() >> 2U;
  std::optional<io::LheWriter> writer;
  if (request.output) writer.emplace(*request.output);

  Integrands integrands(model, definition, settings, request.device, request.precision);
  const RunSetup& setup = integrands.setup();
  note(summary(integrands));
  const auto events = static_cast<std::uint64_t>(settings.nevents);
  const std::vector<double> shares = adapt(integrands, events, progress);
  const double setup_seconds = watch.lap();

  sampling::Unweighter unweighter(events, max_overweight_share);
  const Integral integral = integrate(integrands, shares, unweighter, progress);
  if (writer) {
    writer->begin(header_of(setup, request), run_info(setup, integral));
    double written = 0;
    unweighter.deliver(integral.sample, std::max<std::size_t>(1U << 15U, 2 * integrands.chunk_size()),
                       [&](std::span<const sampling::Candidate> accepted) {
                         progress("writing", written / static_cast<double>(events));
                         writer->write(make_events(integrands, accepted, common_weight(settings, integral)));
                         written += static_cast<double>(accepted.size());
                       });
    writer->commit();
  }
  return {setup.beams.is_decay, integral.value,
          integral.error,       events,
          integral.trials,      integral.sample.overweight_share,
          settings.iseed,       setup.target,
          setup_seconds,        watch.lap()};
}

}  // namespace ampforge::generator
