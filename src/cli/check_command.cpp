#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "cli/process_strings.hpp"
#include "core/error.hpp"
#include "device/threads.hpp"
#include "generator/invariance.hpp"

namespace ampforge::cli {
namespace {

struct CheckOptions {
  CommonOptions common;
  ProcessOptions process;
  generator::CheckRequest request;
  double energy = 0;
};

void check_invariances(CheckOptions& options) {
  if (options.common.precision != "f64") throw InputError("check works in f64 alone; drop --precision");
  const model::Model model = options.process.load_model();
  JsonReport json(options.common.json);
  options.request.device = options.common.device;
  if (options.energy > 0) options.request.energy = options.energy;
  generator::CheckReport report;
  device::with_threads(options.common.threads, [&] {
    report = check_process(model, read_processes(model, options.process.process), options.request);
  });

  nlohmann::ordered_json rows = nlohmann::ordered_json::array();
  for (const generator::CheckRow& row : report.rows) {
    nlohmann::ordered_json& entry = rows.emplace_back();
    entry["subprocess"] = row.subprocess;
    if (row.gauge) entry["gauge"] = *row.gauge;
    if (row.lorentz) entry["lorentz"] = *row.lorentz;
    if (row.permutation) entry["permutation"] = *row.permutation;
    if (!row.skipped.empty()) entry["skipped"] = row.skipped;
  }
  json.write({{"process", options.process.process}, {"passed", report.passed}, {"subprocesses", rows}});
  fmt::print("{}", report.text);
  if (report.passed) return;
  throw RunError(
      "a test failed. Selections of diagrams ('/', '$$', '> >', some coupling orders) can break gauge "
      "invariance, "
      "and Lorentz invariance with it; without them, suspect the model or its param card");
}

}  // namespace

void add_check_command(CLI::App& app) {
  const auto options = std::make_shared<CheckOptions>();
  CLI::App& command =
      *app.add_subcommand("check", "Test a process for gauge, Lorentz and permutation invariance");
  options->process.add_to(command);
  command
      .add_option("--energy", options->energy, "Of the collision [GeV]; by default 1000, or twice the masses")
      ->check(CLI::Range(1e-6, 1e12));
  command.add_option("--seed", options->request.seed, "For the random points")->capture_default_str();
  options->common.add_to(command);
  command.footer("Example: ampforge check \"p p > t t~ j\" --model my_model");
  command.callback([options] { check_invariances(*options); });
}

}  // namespace ampforge::cli
