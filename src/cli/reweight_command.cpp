#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "cli/progress_bar.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "device/threads.hpp"
#include "generator/checkpoint.hpp"
#include "script/reweight_card.hpp"

namespace ampforge::cli {
namespace {

struct ReweightOptions {
  CommonOptions common;
  std::string events, card, output, model;
  bool overwrite = false;
};

void reweight_file(const ReweightOptions& options) {
  if (options.output.empty() && !options.overwrite)
    throw InputError("name the new file with -o, or add --overwrite to put the weights into {}",
                     options.events);
  const std::string& output = options.output.empty() ? options.events : options.output;
  generator::refuse_to_replace(output, options.overwrite);
  JsonReport report(options.common.json);
  io::LheReader input(options.events);
  generator::Reweighting task = script::read_reweight_card({read_text(options.card), options.card},
                                                           {input.head(), options.events}, options.model);
  task.device = options.common.device;
  task.precision = amplitude::parse_precision(options.common.precision);
  const generator::ReweightResult result = [&] {
    const ProgressBar bar;
    return reweight(input, options.events, task, output,
                    [&](std::string_view stage, double done) { bar.show(stage, done); });
  }();

  nlohmann::ordered_json fields{{"events", result.events},
                                {"cross_section_pb", result.original.value},
                                {"error_pb", result.original.error}};
  for (const auto& [id, value, error] : result.weights)
    fields["weights"].push_back({{"id", id}, {"cross_section_pb", value}, {"error_pb", error}});
  report.write(std::move(fields));
  fmt::print("Cross section: {:.6g} +- {:.2g} pb\n{}{} events in {}\n", result.original.value,
             result.original.error, script::describe(result), result.events, output);
}

}  // namespace

void add_reweight_command(CLI::App& app) {
  const auto options = std::make_shared<ReweightOptions>();
  CLI::App& command = *app.add_subcommand("reweight", "Give events weights for other param cards");
  command.add_option("events", options->events, "An LHE file of ampforge or MadGraph")->required();
  command.add_option("card,--card", options->card, "A reweight card, as MadGraph takes it")->required();
  command.add_option("-o,--output", options->output, "The events with their new weights: .lhe or .lhe.gz");
  command.add_flag("--overwrite", options->overwrite, "Replace the output file, or without -o the events");
  command.add_option("--model", options->model, "Where the events' model is, if not where their header says");
  options->common.add_to(command);
  command.footer("Example: ampforge reweight events.lhe.gz reweight_card.dat -o weighted.lhe.gz");
  command.callback(
      [options] { device::with_threads(options->common.threads, [&] { reweight_file(*options); }); });
}

}  // namespace ampforge::cli
