#include <fmt/format.h>

#include <chrono>
#include <thread>

#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "cli/run_results.hpp"
#include "core/error.hpp"
#include "device/mpi.hpp"
#include "script/stored_process.hpp"
#include "widths/automatic.hpp"

namespace ampforge::cli {
namespace {

struct GenerateOptions {
  CommonOptions common;
  ProcessOptions process;
  SettingOptions settings;
  std::string events, seed, output, gridpack, report;
  std::string flow = "auto";
  bool overwrite = false, resume = false, makes_gridpack = false;
  std::string command_line;
};

script::StoredRun given_run(const GenerateOptions& options, bool leads) {
  const model::ParamCard card = options.process.card();
  script::StoredRun given{widths::load_model(card)};
  generator::RunRequest& request = given.request;
  request.processes = process::parse_processes(given.model, options.process.process);
  for (const process::Definition& definition : request.processes) {
    for (const std::string& warning : definition.warnings) {
      if (leads) fmt::print(stderr, "{}\n", warning);
    }
  }
  request.settings = options.settings.settings();
  request.precision = amplitude::parse_precision(options.common.precision);
  request.flow = options.flow == "auto" ? generator::FlowUse::automatic
                 : options.flow == "on" ? generator::FlowUse::always
                                        : generator::FlowUse::never;
  request.header = {script::proc_card_of(card, options.process.complex_mass_scheme, options.process.process)};
  return given;
}

script::StoredRun stored_run(const CLI::App& command, const GenerateOptions& options) {
  const bool has_gridpack = !options.gridpack.empty();
  if (!has_gridpack && !options.resume)
    throw InputError("name a process, such as \"p p > t t~ j\", or a --gridpack; see --help");
  for (const char* fixed :
       {"process", "--model", "--param-card", "--complex-mass-scheme", "--run-card", "--set", "--flow"}) {
    if (command.count(fixed) == 0) continue;
    throw InputError("{} holds the process, the model and the settings, so {} cannot be given with it",
                     has_gridpack ? "a gridpack" : "an unfinished run",
                     fixed[0] == '-' ? fixed : "a process");
  }
  script::StoredRun stored =
      has_gridpack ? script::stored_run(generator::read_gridpack(options.gridpack), options.gridpack)
                   : script::stored_run(generator::read_unfinished(options.output),
                                        generator::journal_path(options.output));
  if (has_gridpack) {
    stored.request.settings.nevents = generator::Settings{}.nevents;
    stored.request.settings.iseed = 0;
  }
  if (command.count("--precision") > 0)
    stored.request.precision = amplitude::parse_precision(options.common.precision);
  return stored;
}

void apply_job_options(const GenerateOptions& options, generator::RunRequest& request) {
  if (!options.events.empty()) assign_setting("nevents", options.events, "--events", request.settings);
  if (!options.seed.empty()) {
    assign_setting("iseed", options.seed, "--seed", request.settings);
    // In a run card, 0 asks for a new seed. Here it is a seed like any other, so it takes another number.
    if (request.settings.iseed == 0) request.settings.iseed = std::int64_t{1} << 52U;
  }
  if (!options.output.empty()) request.output = options.output;
  if (!options.report.empty()) request.report = options.report;
  request.device = options.common.device;
  request.command = options.command_line;
  request.overwrite = options.overwrite;
  request.resume = options.resume;
  request.makes_gridpack = options.makes_gridpack;
}

void generate_on(const CLI::App& command, const GenerateOptions& options,
                 const std::shared_ptr<device::Communicator>& ranks) {
  const bool leads = ranks->rank() == 0;
  const bool is_given =
      options.makes_gridpack || (!options.process.process.empty() && options.gridpack.empty());
  auto [model, request] = is_given ? given_run(options, leads) : stored_run(command, options);
  apply_job_options(options, request);
  request.ranks = ranks;
  JsonReport report(leads ? options.common.json : "");
  const generator::RunResult result = run_with_progress(
      model, request, options.common.threads != 0 ? options.common.threads : device::mpi::threads_per_rank());
  if (!leads) return;

  nlohmann::ordered_json fields{{"process", generator::describe(request.processes)}};
  fields.update(run_fields(result, std::string(name(request.precision))));
  report.write(std::move(fields));
  print_run(result, options.output);
  if (options.output.empty()) fmt::print(stderr, "No events were written; name a file with -o.\n");
}

void generate(const CLI::App& command, const GenerateOptions& options) {
  const std::shared_ptr<device::Communicator> ranks = device::mpi::world();
  try {
    generate_on(command, options, ranks);
  } catch (const std::exception& error) {
    if (ranks->rank() == 0) throw;
    // If the first rank has the same fault, it reports it once, and mpirun stops this one meanwhile.
    std::this_thread::sleep_for(std::chrono::seconds(3));
    if (dynamic_cast<const InputError*>(&error) != nullptr)
      throw InputError("rank {}: {}", ranks->rank(), error.what());
    throw RunError("rank {}: {}", ranks->rank(), error.what());
  }
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& description,
                      const std::shared_ptr<GenerateOptions>& options) {
  CLI::App& command = *app.add_subcommand(name, description);
  options->process.add_to(command);
  command.add_option("--seed", options->seed,
                     "Random seed (default: a new one, which is printed and recorded)");
  options->settings.add_to(command);
  command
      .add_option("--flow", options->flow, "A learned sampler; auto trains it where that shortens the run")
      ->transform(CLI::IsMember({"auto", "on", "off"}, CLI::ignore_case))
      ->capture_default_str();
  command.add_flag("--overwrite", options->overwrite, "Replace the output file if it exists");
  options->common.add_to(command);
  command.callback([options, &command] { generate(command, *options); });
  return command;
}

}  // namespace

void add_generate_command(CLI::App& app, const std::string& command_line) {
  const auto options = std::make_shared<GenerateOptions>(GenerateOptions{.command_line = command_line});
  CLI::App& command =
      add_command(app, "generate", "Compute a cross section and write unweighted events", options);
  command.get_option("process")->required(false);
  CLI::Option* output = command.add_option("-o,--output", options->output,
                                           "Event file: .lhe, .hepmc (both also with .gz) or .hdf5");
  command.add_option("-n,--events", options->events, "Number of events (default: 10000)");
  command.add_option("--report", options->report, "An HTML page with cross sections and histograms");
  command.add_option("--gridpack", options->gridpack,
                     "Take the process and its adapted state from this file");
  command.add_flag("--resume", options->resume, "Complete the run of this output, if one was stopped")
      ->needs(output);
  command.footer("Example: ampforge generate \"p p > t t~ j\" --events 10000 --set ptj=30 -o events.lhe.gz");

  const auto packing = std::make_shared<GenerateOptions>(
      GenerateOptions{.events = fmt::to_string(generator::usual_gridpack_events),
                      .makes_gridpack = true,
                      .command_line = command_line});
  CLI::App& pack =
      add_command(app, "gridpack", "Adapt to a process once, for many jobs of generate", packing);
  pack.add_option("-o,--output", packing->output, "The gridpack's file")->required();
  pack.add_option("-n,--events", packing->events, "Events of all jobs together; more repay more adaptation")
      ->capture_default_str();
  pack.footer("Example: ampforge gridpack \"p p > t t~ j\" --set ptj=30 -o ttj.gridpack");
}

}  // namespace ampforge::cli
