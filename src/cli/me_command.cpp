#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "device/threads.hpp"
#include "generator/given_points.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::cli {
namespace {

struct MeOptions {
  CommonOptions common;
  ProcessOptions process;
  std::string momenta;
};

void print_matrix_elements(const MeOptions& options) {
  const model::Model model = options.process.load_model();
  const amplitude::MatrixElement matrix_element(
      model, single_subprocess(model, process::parse_process(model, options.process.process)));
  JsonReport report(options.common.json);
  const std::vector<double> momenta = generator::read_momenta(
      options.momenta == "-" ? "/dev/stdin" : options.momenta, model, matrix_element.recursion().legs);
  std::vector<double> values;
  device::with_threads(options.common.threads, [&] {
    values = generator::evaluate_points(model, matrix_element, momenta, options.common.device,
                                        amplitude::parse_precision(options.common.precision));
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
  options->common.add_to(command);
  command.footer("Example: ampforge me \"g g > t t~\" --momenta points.txt");
  command.callback([options] { print_matrix_elements(*options); });
}

}  // namespace ampforge::cli
