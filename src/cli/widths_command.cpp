#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/common_options.hpp"
#include "core/text.hpp"
#include "device/threads.hpp"
#include "process/labels.hpp"
#include "widths/automatic.hpp"

namespace ampforge::cli {
namespace {

struct WidthsOptions {
  std::vector<std::string> particles;
  std::string model = "sm";
  std::string param_card;
  std::string output;
  std::string json;
  int threads = 0;
  widths::Options calculation;
};

/// Without names, those that are `auto`, or else all whose width the card holds.
std::vector<int> chosen_parents(const model::ParamCard& card, const std::vector<std::string>& arguments) {
  const model::Model model = card.provisional_model();
  const process::Labels labels(model);
  const bool has_automatic = std::ranges::count(card.entries(), "auto", &model::ParamCard::Entry::open) != 0;
  const std::string names =
      arguments.empty() && !has_automatic ? "all" : fmt::format("{}", fmt::join(arguments, " "));
  std::vector<int> codes;
  for (const std::string_view name : split_words(names)) {
    const std::string word = lowercase(name);
    for (const std::vector<int>& group : labels.resolve(model, std::array{word})) {
      std::ranges::copy_if(group, std::back_inserter(codes),
                           [&](int pdg) { return word != "all" || card.width_key(pdg); });
    }
  }
  return codes;
}

std::string decay_text(const widths::Decays& decays, const widths::DecayMode& mode) {
  std::string text = decays.parent.name + " >";
  for (const model::Particle& daughter : mode.daughters) text += " " + daughter.name;
  return text;
}

nlohmann::ordered_json decays_as_json(const widths::Decays& decays) {
  nlohmann::ordered_json modes = nlohmann::ordered_json::array();
  for (const widths::DecayMode& mode : decays.modes) {
    std::vector<int> daughters;
    for (const model::Particle& daughter : mode.daughters) daughters.push_back(daughter.pdg);
    modes.push_back({{"decay", decay_text(decays, mode)},
                     {"daughters", daughters},
                     {"width_gev", mode.width},
                     {"branching_ratio", mode.width / decays.width}});
  }
  return {{"name", decays.parent.name},
          {"pdg", decays.parent.pdg},
          {"mass_gev", decays.mass},
          {"width_gev", decays.width},
          {"modes", modes}};
}

void print_widths(const WidthsOptions& options) {
  model::ParamCard card(options.model);
  if (!options.param_card.empty()) card.read_file(options.param_card);
  const std::vector<int> codes = chosen_parents(card, options.particles);
  JsonReport report(options.json);
  std::optional<WholeFile> output;
  if (!options.output.empty()) output.emplace(options.output);

  std::vector<widths::Decays> all;
  device::with_threads(options.threads,
                       [&] { all = widths::compute_widths(card, codes, options.calculation); });
  nlohmann::ordered_json particles = nlohmann::ordered_json::array();
  for (const widths::Decays& decays : all) {
    particles.push_back(decays_as_json(decays));
    fmt::print("{} ({}): mass {:.7g} GeV, width {:.6e} GeV{}\n", decays.parent.name, decays.parent.pdg,
               decays.mass, decays.width,
               decays.is_in_card || decays.modes.empty() ? "" : " (the model fixes the width that it uses)");
    for (const widths::DecayMode& mode : decays.modes) {
      fmt::print("  {:<28} {:.6e} GeV  BR {:.6e}\n", decay_text(decays, mode), mode.width,
                 mode.width / decays.width);
    }
  }
  report.write({{"particles", particles}});
  if (!output) return;
  output->write(card.text());
  output->commit();
}

}  // namespace

void add_widths_command(CLI::App& app) {
  const auto options = std::make_shared<WidthsOptions>();
  CLI::App& command = *app.add_subcommand("widths", "Compute widths and branching ratios");
  command.add_option("particles", options->particles,
                     "Names, PDG codes or all (default: those that are auto in the card, or else all)");
  command
      .add_option("--model", options->model, "NAME or folder of a UFO model, with an optional -RESTRICTION")
      ->capture_default_str();
  command.add_option("--param-card", options->param_card, "Masses and couplings, as a MadGraph param card");
  command.add_option("-o,--output", options->output,
                     "Write the param card, with the widths and decay tables");
  command.add_option("--bodies", options->calculation.max_bodies, "The most decay products")
      ->check(CLI::Range(2, 3))
      ->capture_default_str();
  command.add_option("--min-ratio", options->calculation.min_ratio, "Leave out rarer three-body modes")
      ->check(CLI::Range(0.0, 1.0))
      ->capture_default_str();
  command.add_flag("--keep-soft-modes", options->calculation.keeps_soft_modes,
                   "Keep a coloured particle's modes below 0.1 GeV, which MadGraph leaves out");
  command.add_option("--threads", options->threads, "CPU threads (default: all cores)")
      ->check(CLI::Range(1, 4096));
  command.add_option("--json", options->json, "Write the results to this file as JSON");
  command.footer("Example: ampforge widths t w+ z h -o param_card.dat");
  command.callback([options] { print_widths(*options); });
}

}  // namespace ampforge::cli
