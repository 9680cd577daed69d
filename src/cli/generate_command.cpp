#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "cli/progress_bar.hpp"
#include "device/threads.hpp"
#include "generator/run.hpp"

namespace ampforge::cli {
namespace {

struct GenerateOptions {
  CommonOptions common;
  ProcessOptions process;
  SettingOptions settings;
  std::string events, seed, output;
  std::string command_line;
};

generator::RunRequest request_of(const model::Model& model, const GenerateOptions& options) {
  generator::RunRequest request{process::parse_processes(model, options.process.process),
                                options.settings.settings(), options.common.device,
                                amplitude::parse_precision(options.common.precision)};
  for (const process::Definition& definition : request.processes) {
    for (const std::string& warning : definition.warnings) fmt::print(stderr, "{}\n", warning);
  }
  if (!options.events.empty()) assign_setting("nevents", options.events, "--events", request.settings);
  if (!options.seed.empty()) {
    assign_setting("iseed", options.seed, "--seed", request.settings);
    // In a run card, 0 asks for a new seed. Here it is a seed like any other, so it takes another number.
    if (request.settings.iseed == 0) request.settings.iseed = std::int64_t{1} << 52U;
  }
  if (!options.output.empty()) request.output = options.output;
  request.command = options.command_line;
  return request;
}

void generate(const GenerateOptions& options) {
  const model::Model model = options.process.load_model();
  JsonReport report(options.common.json);
  generator::RunResult result;
  device::with_threads(options.common.threads, [&] {
    const ProgressBar bar;
    result = run(
        model, request_of(model, options),
        [&](std::string_view stage, double done) { bar.show(stage, done); },
        [](std::string_view message) { fmt::print(stderr, "{}\n", message); });
  });

  const auto events = static_cast<double>(result.events);
  const double efficiency = events / static_cast<double>(result.trials);
  const char* value_key = result.is_width ? "width_gev" : "cross_section_pb";
  const char* error_key = result.is_width ? "error_gev" : "error_pb";
  nlohmann::ordered_json parts;
  for (const auto& [number, value, error] : result.processes)
    parts.push_back({{"number", number}, {value_key, value}, {error_key, error}});
  report.write({{"process", options.process.process},
                {value_key, result.value},
                {error_key, result.error},
                {"processes", parts},
                {"events", result.events},
                {"unweighting_efficiency", efficiency},
                {"overweight_share", result.overweight_share},
                {"setup_seconds", result.setup_seconds},
                {"events_per_second", events / result.event_seconds},
                {"seed", result.seed},
                {"device", name(result.target)},
                {"precision", options.common.precision}});
  fmt::print("{}: {:.6g} +- {:.2g} {}\n", result.is_width ? "Width" : "Cross section", result.value,
             result.error, result.is_width ? "GeV" : "pb");
  for (const auto& [number, value, error] : result.processes) {
    if (result.processes.size() > 1) fmt::print("  @{}: {:.6g} +- {:.2g}\n", number, value, error);
  }
  if (options.output.empty()) return fmt::print(stderr, "No events were written; name a file with -o.\n");
  fmt::print("{} events in {} (efficiency {:.3g}%, overweight share {:.2g}%, {:.3g} s)\n", result.events,
             options.output, 100 * efficiency, 100 * result.overweight_share,
             result.setup_seconds + result.event_seconds);
}

}  // namespace

void add_generate_command(CLI::App& app, const std::string& command_line) {
  const auto options = std::make_shared<GenerateOptions>();
  options->command_line = command_line;
  CLI::App& command = *app.add_subcommand("generate", "Compute a cross section and write unweighted events");
  options->process.add_to(command);
  command.add_option("-o,--output", options->output, "Les Houches event file, with gzip if it ends in .gz");
  command.add_option("-n,--events", options->events, "Number of events (default: 10000)");
  command.add_option("--seed", options->seed,
                     "Random seed (default: a new one, which is printed and recorded)");
  options->settings.add_to(command);
  options->common.add_to(command);
  command.footer("Example: ampforge generate \"p p > t t~ j\" --events 10000 --set ptj=30 -o events.lhe.gz");
  command.callback([options] { generate(*options); });
}

}  // namespace ampforge::cli
