#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "device/threads.hpp"
#include "generator/benchmark.hpp"

namespace ampforge::cli {
namespace {

struct BenchOptions {
  CommonOptions common;
  ProcessOptions process;
  SettingOptions settings;
  generator::BenchmarkRequest request;
  std::vector<std::size_t> grid;
  bool cuts = false;
};

nlohmann::ordered_json bench_report(const BenchOptions& options, const generator::BenchmarkResult& result) {
  return {{"process", options.process.process},
          {"matrix_elements_per_second", result.rate(result.seconds.matrix_elements)},
          {"matrix_elements_per_second_with_copies",
           result.rate(result.seconds.matrix_elements + result.seconds.copies)},
          {"setup_seconds", result.setup_seconds},
          {"mean_matrix_element", result.mean},
          {"mean_matrix_element_error", result.error},
          {"events", result.events},
          {"events_passing_cuts", result.passing},
          {"energy_gev", options.request.energy},
          {"random_seconds", result.seconds.random_numbers},
          {"phase_space_seconds", result.seconds.phase_space},
          {"matrix_element_seconds", result.seconds.matrix_elements},
          {"copy_seconds", result.seconds.copies},
          {"hardware", hardware(result.target)},
          {"device", name(result.target)},
          {"precision", options.common.precision},
          {"selects_helicity_and_colour", options.request.selects},
          {"threads", result.threads},
          {"batch_events", result.batch},
          {"schedule", result.tabled ? "tabled" : "unrolled"},
          {"operations_per_event", result.operations},
          {"launch_shape", result.launch_shape}};
}

void bench(BenchOptions& options) {
  generator::BenchmarkRequest& request = options.request;
  request.process = options.process.process;
  request.device = options.common.device;
  request.precision = amplitude::parse_precision(options.common.precision);
  if (!options.grid.empty()) {
    request.batch = options.grid[0] * options.grid[1];
    request.events = request.batch * options.grid[2];
  }
  if (options.cuts || !options.settings.run_card.empty() || !options.settings.assignments.empty())
    request.cuts = options.settings.settings();
  const model::Model model = options.process.load_model();
  JsonReport report(options.common.json);
  generator::BenchmarkResult result;
  device::with_threads(options.common.threads, [&] { result = benchmark(model, request); });

  const nlohmann::ordered_json fields = bench_report(options, result);
  report.write(fields);
  for (const auto& field : fields.items()) {
    const nlohmann::ordered_json& value = field.value();
    fmt::print("{:<40}{}\n", field.key(),
               value.is_number_float() ? fmt::format("{:.6g}", value.get<double>())
               : value.is_string()     ? value.get<std::string>()
                                       : value.dump());
  }
}

}  // namespace

void add_bench_command(CLI::App& app) {
  const auto options = std::make_shared<BenchOptions>();
  generator::BenchmarkRequest& request = options->request;
  CLI::App& command = *app.add_subcommand("bench", "Time one subprocess's matrix element on RAMBO points");
  options->process.add_to(command);
  CLI::Option* events =
      command
          .add_option("-n,--events", request.events, "Number of points (default: enough for about a second)")
          ->check(CLI::Range(1LL, 1LL << 50));
  CLI::Option* batch =
      command.add_option("--batch", request.batch, "Points in one launch")->check(CLI::Range(1, 1 << 30));
  command
      .add_option("-p", options->grid,
                  "BLOCKS THREADS ITERATIONS, as in cudacpp: batches of BLOCKS x THREADS points")
      ->expected(3)
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 1 << 20))
      ->excludes(events, batch);
  command.add_option("--energy", request.energy, "Collision energy [GeV]")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command.add_option("--seed", request.seed, "Random seed")->capture_default_str();
  command.add_flag("--select", request.selects, "Also draw a helicity configuration and a colour flow");
  command.add_flag("--cuts", options->cuts,
                   "Leave points that fail the default cuts out of the mean; --run-card and --set imply it");
  options->settings.add_to(command);
  options->common.add_to(command);
  command.footer("Example: ampforge bench \"g g > t t~ g g\" --cuts --threads 1");
  command.callback([options] { bench(*options); });
}

}  // namespace ampforge::cli
