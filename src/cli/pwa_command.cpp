#include "cli/commands.hpp"
#include "cli/pwa_options.hpp"
#include "core/text.hpp"
#include "device/threads.hpp"
#include "pwa/amplitudes/classes.hpp"
#include "pwa/event_kernel.hpp"
#include "pwa/samples/readers.hpp"

namespace ampforge::cli {
namespace {

struct PwaIntensityOptions {
  PwaOptions model;
  std::string reaction;
  std::string momenta;
  bool amplitudes = false;
};

void print_intensities(const PwaIntensityOptions& options) {
  const pwa::Model model = options.model.load_model();
  const pwa::Reaction& reaction = model.configuration().reaction(options.reaction);
  const std::size_t particles = reaction.particles.size();
  JsonReport report(options.model.common.json);
  // Text is slower than any CPU, so `auto` never takes a GPU.
  const backend::Target target = backend::choose_target(options.model.common.device, 0);
  pwa::EventKernel kernel =
      options.amplitudes ? amplitude_kernel(model, reaction, target)
                         : intensity_kernel(model, reaction, target, options.model.intensity_precision());
  std::string heading = options.amplitudes ? "#" : "";
  for (std::size_t i = 0; options.amplitudes && i < reaction.amplitudes.size(); ++i)
    heading += " " + reaction.amplitudes[i].name;
  std::size_t count = 0;
  const auto print = [&](const pwa::Events& events) {
    const std::vector<std::vector<double>> columns = kernel.evaluate(events);
    if (count == 0 && options.amplitudes) fmt::print("{}\n", heading);
    for (std::size_t i = 0; i < events.size(); ++i, ++count) {
      for (const std::vector<double>& column : columns)
        fmt::print("{:.17e}{}", column[i], &column == &columns.back() ? '\n' : ' ');
    }
  };
  if (options.momenta.ends_with(".root")) {
    pwa::read_sample({"--momenta", "ROOTDataReader", {options.momenta}}, particles, print);
  } else {
    print(pwa::read_momenta(options.momenta, particles));
  }
  report.write({{"events", count}, {"device", name(target)}});
}

void add_pwa_intensity_command(CLI::App& pwa) {
  const auto options = std::make_shared<PwaIntensityOptions>();
  CLI::App& command = *pwa.add_subcommand("intensity", "Print the intensity of each event, one a line");
  options->model.add_to(command);
  command
      .add_option("--momenta", options->momenta,
                  "One event a line, as E px py pz of each particle; or a .root file")
      ->required();
  command.add_option("--reaction", options->reaction, "Which one, if there are several");
  command.add_flag("--amplitudes", options->amplitudes,
                   "Print Re and Im of each amplitude instead, always in f64");
  command.callback([options] {
    device::with_threads(options->model.common.threads, [&] { print_intensities(*options); });
  });
}

}  // namespace

void PwaOptions::add_to(CLI::App& command) {
  command.add_option("configuration,-c", configuration, "AmpTools configuration, or a .fit file")->required();
  command.add_option("--plug-in", plug_ins, "Shared library with more amplitude classes; may be repeated")
      ->allow_extra_args(false);
  common.add_to(command);
}

pwa::Model PwaOptions::load_model() const {
  const std::vector<std::filesystem::path> paths(plug_ins.begin(), plug_ins.end());
  pwa::Model model(pwa::read_configuration(configuration), pwa::load_classes(paths));
  print_warnings(model.warnings());
  return model;
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "ampforge: warning: {}\n", warning);
}

void add_pwa_command(CLI::App& app) {
  CLI::App& pwa = *app.add_subcommand("pwa", "Partial waves from AmpTools configuration files");
  pwa.require_subcommand(1);
  add_pwa_intensity_command(pwa);
  add_pwa_generate_command(pwa);
  add_pwa_fit_command(pwa);
  add_pwa_bench_command(pwa);
}

std::vector<std::string> respell_pwa_flags(std::vector<std::string> words) {
  const auto is_configuration = [](const std::string& word) {
    return word.ends_with(".cfg") || word.ends_with(".fit");
  };
  if (words.size() < 2) return words;
  if (words[0] == "bench" && std::ranges::any_of(words, is_configuration)) words.insert(words.begin(), "pwa");
  if (words[0] != "pwa") return words;
  const std::map<std::string, std::string> spellings{{"-hd", "--hd"},         {"-rs", "--seed"},
                                                     {"-tmin", "--tmin"},     {"-tmax", "--tmax"},
                                                     {"-fsroot", "--fsroot"}, {"-test", "--test"}};
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (const auto found = spellings.find(words[i]); found != spellings.end()) words[i] = found->second;
    if (words[1] != "generate" || i + 1 == words.size()) continue;
    // gen_3pi gives photon energies with these two, and gen_5pi a file and a number of trials.
    constexpr double smallest_batch = 100;
    const std::optional<double> value = parse_number(words[i + 1]);
    if (words[i] == "-a" && !value) words[i] = "--proposals";
    if (words[i] == "-b" && value >= smallest_batch) words[i] = "--batch";
  }
  return words;
}

}  // namespace ampforge::cli
