#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "cli/process_strings.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "process/diagram_page.hpp"

namespace ampforge::cli {
namespace {

struct DiagramsOptions {
  ProcessOptions process;
  std::filesystem::path output;
  std::size_t most = process::usual_drawing_limit;
  std::string json;
};

nlohmann::ordered_json listing_report(const model::Model& model,
                                      std::span<const process::ListedSubprocess> subprocesses) {
  nlohmann::ordered_json rows = nlohmann::ordered_json::array();
  std::int64_t total = 0;
  for (const process::ListedSubprocess& one : subprocesses) {
    std::vector<int> codes;
    for (const process::Leg& leg : stable_legs(*one.recipe))
      codes.push_back(model.particles[leg.particle].pdg);
    total += std::llround(one.diagrams);
    rows.push_back({{"subprocess", describe(model, *one.recipe)},
                    {"number", one.number},
                    {"incoming", one.recipe->incoming()},
                    {"particles", codes},
                    {"mirrored", one.mirrored},
                    {"diagrams", std::llround(one.diagrams)}});
  }
  return {{"diagrams", total}, {"subprocesses", rows}};
}

void show_diagrams(const DiagramsOptions& options) {
  const std::string extension = lowercase(options.output.extension().string());
  std::optional<WholeFile> page;
  if (!options.output.empty()) {
    if (extension != ".html" && extension != ".htm" && extension != ".svg")
      throw InputError("{}: the page's name must end in .html or .svg", options.output.string());
    page.emplace(options.output);
  }
  JsonReport report(options.json);
  const model::Model model = options.process.load_model();
  const std::vector<process::ListedSubprocess> subprocesses =
      list_subprocesses(model, read_processes(model, options.process.process));
  if (page) {
    const auto format = extension == ".svg" ? process::PageFormat::svg : process::PageFormat::html;
    page->write(diagram_page(model, subprocesses, options.process.process, format, options.most));
    page->commit();
  }
  if (!options.json.empty()) report.write(listing_report(model, subprocesses));
  fmt::print("{}", diagram_table(model, subprocesses));
}

}  // namespace

void add_diagrams_command(CLI::App& app) {
  const auto options = std::make_shared<DiagramsOptions>();
  CLI::App& command =
      *app.add_subcommand("diagrams", "Count the Feynman diagrams of a process, and draw them");
  options->process.add_to(command);
  command.add_option("-o,--output", options->output, "Draw them on this page, which ends in .html or .svg");
  command.add_option("--most", options->most, "Draw no more than this many")
      ->capture_default_str()
      ->check(CLI::Range(1, 100'000));
  command.add_option("--json", options->json, "Also write the counts to this file");
  command.footer("Example: ampforge diagrams \"p p > t t~ j\" -o diagrams.html");
  command.callback([options] { show_diagrams(*options); });
}

}  // namespace ampforge::cli
