#include <unistd.h>

#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "cli/run_results.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "script/script.hpp"

namespace ampforge::cli {
namespace {

struct RunOptions {
  CommonOptions common;
  std::string script;
  std::string command_line;
};

void run_script_file(const RunOptions& options) {
  if (options.script.empty() && isatty(STDIN_FILENO) != 0)
    throw InputError("name a script, or - to type one and end it with Ctrl-D");
  const bool is_piped = options.script.empty() || options.script == "-";
  const std::string text = read_text(is_piped ? "/dev/stdin" : options.script);
  JsonReport report(options.common.json);
  auto runs = nlohmann::ordered_json::array();

  script::Host host;
  host.request.device = options.common.device;
  host.request.precision = amplitude::parse_precision(options.common.precision);
  host.request.command = options.command_line;
  host.run = [&](const model::Model& model, const generator::RunRequest& request, int threads) {
    return run_with_progress(model, request, options.common.threads != 0 ? options.common.threads : threads);
  };
  host.record = [&](const script::RunRecord& record) {
    print_run(record.result, record.events.string());
    nlohmann::ordered_json fields = run_fields(record.result, options.common.precision);
    fields["name"] = record.name;
    if (!record.events.empty()) fields["file"] = record.events.string();
    for (const auto& [title, value] : record.values) fields["scan"][title] = value;
    runs.push_back(std::move(fields));
  };
  host.print = [](std::string_view lines) { fmt::print("{}", lines); };
  host.note = [](std::string_view message) {
    // Keeps results and messages in order in a job's one log.
    static_cast<void>(std::fflush(stdout));
    fmt::print(stderr, "{}\n", message);
  };
  script::run_script(text, is_piped ? "<stdin>" : options.script, host);

  nlohmann::ordered_json fields = runs.empty() ? nlohmann::ordered_json::object() : runs.back();
  fields["runs"] = std::move(runs);
  report.write(std::move(fields));
}

}  // namespace

void add_run_command(CLI::App& app, const std::string& command_line) {
  const auto options = std::make_shared<RunOptions>();
  options->command_line = command_line;
  CLI::App& command = *app.add_subcommand("run", "Run a MadGraph script");
  command.add_option("script", options->script, "Its file; standard input if it is - or left out");
  options->common.add_to(command);
  command.footer(
      "Example: echo \"generate p p > t t~; output top; launch; set nevents 1000\" | ampforge run");
  command.callback([options] { run_script_file(*options); });
}

}  // namespace ampforge::cli
