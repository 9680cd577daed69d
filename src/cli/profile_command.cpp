#include "cli/bench_options.hpp"
#include "cli/commands.hpp"
#include "cli/speed_page.hpp"
#include "core/error.hpp"
#include "device/threads.hpp"
#include "generator/profile.hpp"

namespace ampforge::cli {
namespace {

struct ProfileCommand {
  BenchOptions options;
  double seconds = 0.2;
  std::vector<std::string> files;
  std::string html;
};

nlohmann::ordered_json measure(const ProfileCommand& command) {
  const model::Model model = command.options.process.load_model();
  const generator::BenchmarkRequest request = command.options.request();
  const generator::Benchmark benchmark(model, request);
  const double peak = generator::peak_operations(benchmark.target(), request.options.current_type());
  const auto fields_of = [&](const generator::BenchmarkResult& result) {
    nlohmann::ordered_json fields = result_fields(result);
    fields["share_of_peak"] = result.rate() * static_cast<double>(result.operations) / peak;
    return fields;
  };

  nlohmann::ordered_json sweeps = nlohmann::ordered_json::array();
  fmt::print("{:<24}{:>9}{:>12}{:>9}  {}\n", "sweep", "value", "per second", "of peak", "launch shape");
  const generator::BenchmarkResult best =
      profile(benchmark, command.seconds, [&](const generator::ProfilePoint& point) {
        sweeps.push_back({{"sweep", point.sweep}, {"value", point.value}});
        sweeps.back().update(fields_of(point.result));
        fmt::print("{:<24}{:>9}{:>12.3e}{:>8.1f}% ", point.sweep, point.value, point.result.rate(),
                   100 * sweeps.back()["share_of_peak"].get<double>());
        for (const auto& [key, value] : point.result.launch_shape) fmt::print(" {}={}", key, value);
        fmt::print("\n");
      });

  nlohmann::ordered_json fields = command.options.subject(benchmark.target());
  fields["peak_operations_per_second"] = peak;
  fields.update(fields_of(best));
  fmt::print("\n");
  print_fields(fields);
  fmt::print(stderr, "{}\n",
             benchmark.kept().write(best.tuning)
                 ? "Later runs of bench and me use this setting."
                 : "The cache cannot be written, so this setting is not kept.");
  fields["sweeps"] = std::move(sweeps);
  return fields;
}

void run_profile(const ProfileCommand& command) {
  const bool measures = !command.options.process.process.empty();
  if (!measures && command.files.empty())
    throw InputError("profile needs a process to measure, or --plot with files to draw");
  JsonReport report(measures ? command.options.common.json : "");
  std::optional<WholeFile> html;
  if (!command.html.empty()) html.emplace(command.html);
  SpeedPage page;
  for (const std::string& file : command.files) page.add_file(file);
  if (measures) {
    const nlohmann::ordered_json fields = measure(command);
    report.write(fields);
    page.add(fields, "this run");
  }
  if (!html) return;
  html->write(page.html());
  html->commit();
}

}  // namespace

void add_profile_command(CLI::App& app) {
  const auto given = std::make_shared<ProfileCommand>();
  CLI::App& command = *app.add_subcommand(
      "profile", "Find and keep the fastest setting for a matrix element, and plot speeds");
  given->options.add_to(command);
  command.get_option("process")->required(false);
  command.add_option("--seconds", given->seconds, "Rough length of each measurement")
      ->check(CLI::Range(0.0, 1e3))
      ->capture_default_str();
  CLI::Option* html =
      command.add_option("-o,--html", given->html, "Draw the results on this self-contained page");
  command.add_option("--plot", given->files, "JSON files of bench, profile or cudacpp to draw")->needs(html);
  command.footer(
      "Examples: ampforge profile \"g g > t t~ g g\" --html profile.html\n          ampforge profile --plot "
      "ours.json cudacpp.json --html speed.html");
  command.callback(
      [given] { device::with_threads(given->options.common.threads, [&] { run_profile(*given); }); });
}

}  // namespace ampforge::cli
