#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "cli/process_strings.hpp"
#include "core/error.hpp"
#include "device/threads.hpp"
#include "generator/given_points.hpp"
#include "process/named_subprocess.hpp"

namespace ampforge::cli {
namespace {

struct MeOptions {
  CommonOptions common;
  ProcessOptions process;
  std::string momenta;
  std::string subprocess;
};

/// Without --subprocess there must be only one.
std::vector<process::Group> groups_to_evaluate(const model::Model& model, const MeOptions& options) {
  const std::vector<process::Definition> definitions = read_processes(model, options.process.process);
  std::vector<process::Group> groups = group_subprocesses(model, definitions);
  if (options.subprocess.empty() && (groups.size() > 1 || groups[0].members.size() > 1)) {
    throw InputError("'{}' has several subprocesses; name one subprocess, as in --subprocess \"{}\"",
                     options.process.process, describe(model, written_legs(groups[0], groups[0].members[0])));
  }
  return groups;
}

void print_matrix_elements(const MeOptions& options) {
  const model::Model model = options.process.load_model();
  const std::vector<process::Group> groups = groups_to_evaluate(model, options);
  const process::NamedSubprocess named = find_subprocess(
      model, groups,
      options.subprocess.empty() ? describe(model, written_legs(groups[0], groups[0].members[0]))
                                 : options.subprocess);
  const amplitude::Precision precision = amplitude::parse_precision(options.common.precision);
  JsonReport report(options.common.json);
  const std::vector<double> momenta =
      generator::read_momenta(options.momenta == "-" ? "/dev/stdin" : options.momenta, model, named.legs);
  std::vector<double> values;
  device::with_threads(options.common.threads, [&] {
    values = generator::evaluate_subprocess(model, named, momenta, options.common.device, precision);
  });
  if (!options.common.json.empty())
    report.write({{"process", options.process.process}, {"matrix_elements", values}});
  for (const double value : values) fmt::print("{:.16e}\n", value);
}

}  // namespace

void add_me_command(CLI::App& app) {
  const auto options = std::make_shared<MeOptions>();
  CLI::App& command = *app.add_subcommand("me", "Print the squared matrix element at given momenta");
  options->process.add_to(command);
  command
      .add_option("--momenta", options->momenta,
                  "A file, or - for standard input: a point a line, E px py pz [GeV] of each particle")
      ->required();
  command.add_option(
      "--subprocess", options->subprocess,
      "Of a process with labels, the one to evaluate, by its stable particles: \"u u~ > t t~\"");
  options->common.add_to(command);
  command.footer("Example: ampforge me \"g g > t t~\" --momenta points.txt");
  command.callback([options] { print_matrix_elements(*options); });
}

}  // namespace ampforge::cli
