#include "cli/bench_options.hpp"
#include "cli/commands.hpp"
#include "core/error.hpp"
#include "core/stopwatch.hpp"
#include "device/threads.hpp"

namespace ampforge::cli {
namespace {

struct BenchCommand {
  BenchOptions options;
  std::size_t events = 0;
  int batch = 0;
  std::vector<std::size_t> grid;
  bool untuned = false;
};

constexpr int largest_batch = 1 << 30;

void bench(BenchCommand command) {
  if (!command.grid.empty()) {
    command.batch = static_cast<int>(std::min<std::size_t>(command.grid[0] * command.grid[1], largest_batch));
    command.events = command.grid[0] * command.grid[1] * command.grid[2];
  }
  Stopwatch watch;
  const model::Model model = command.options.process.load_model();
  JsonReport report(command.options.common.json);
  const generator::Benchmark benchmark(model, command.options.request());
  generator::Tuning tuning = command.untuned ? generator::Tuning{} : benchmark.kept().read();
  if (command.batch > 0) tuning.batch = command.batch;
  const generator::Benchmark::Candidate candidate = benchmark.compile(tuning);

  nlohmann::ordered_json fields = command.options.subject(benchmark.target());
  fields["setup_seconds"] = watch.lap();
  fields["profiled"] = tuning.strategy.has_value();
  fields.update(result_fields(benchmark.run(candidate, command.events)));
  report.write(fields);
  print_fields(fields);
}

}  // namespace

void add_bench_command(CLI::App& app) {
  const auto given = std::make_shared<BenchCommand>();
  CLI::App& command = *app.add_subcommand("bench", "Time one subprocess's matrix element on RAMBO points");
  given->options.add_to(command);
  CLI::Option* events =
      command
          .add_option("-n,--events", given->events, "Number of points (default: enough for about a second)")
          ->check(CLI::Range(1LL, 1LL << 50));
  CLI::Option* batch =
      command.add_option("--batch", given->batch, "Points in one launch; fewer if memory is short")
          ->check(CLI::Range(1, largest_batch));
  command
      .add_option("-p", given->grid,
                  "BLOCKS THREADS ITERATIONS, as in cudacpp: batches of BLOCKS x THREADS points")
      ->expected(3)
      ->allow_extra_args(false)
      ->check(CLI::Range(1, 1 << 20))
      ->excludes(events, batch);
  command.add_flag("--untuned", given->untuned, "Ignore the setting that `ampforge profile` kept");
  command.footer(
      "Example: ampforge bench \"g g > t t~ g g\" --cuts --threads 1\nA .cfg or .fit file in place of the "
      "process times partial waves; see pwa bench --help.");
  command.callback([given] { device::with_threads(given->options.common.threads, [&] { bench(*given); }); });
}

}  // namespace ampforge::cli
