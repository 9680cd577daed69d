#include <chrono>

#include "cli/progress_bar.hpp"
#include "cli/pwa_options.hpp"
#include "core/error.hpp"
#include "device/threads.hpp"
#include "pwa/benchmark.hpp"
#include "pwa/fit/likelihood.hpp"
#include "pwa/generate/event_files.hpp"
#include "pwa/generate/weighted_file.hpp"

namespace ampforge::cli {
namespace {

struct PwaGenerateOptions {
  PwaOptions model;
  std::string reaction;
  pwa::ProductionRequest production;
  pwa::Generation generation;
  pwa::FileOptions files;
  std::vector<std::string> outputs;
  std::string hddm;
  std::string proposals;
  std::string weighted_input;
  bool diagnostics = false;

  void add_to(CLI::App& command) {
    model.add_to(command);
    command.add_option("--reaction", reaction, "Which one, if there are several");
    command.add_option("-n,-N,--events", generation.events, "Exactly this many")
        ->check(CLI::Range(1LL, 1LL << 40))
        ->capture_default_str();
    command.add_option("-s,--seed", generation.seed, "Random seed")
        ->check(CLI::NonNegativeNumber)
        ->capture_default_str();
    command.add_flag("-f,--flat", generation.is_flat, "Leave out the amplitudes, as for genmc");
    command.add_option("-l,--low-mass", production.low_mass, "Of the mesons together [GeV]");
    command.add_option("-u,--high-mass", production.high_mass, "Of the mesons together [GeV]");
    command
        .add_option("--mass-shape", production.mass_shape,
                    "Without amplitudes (default: flat; for five pions as gen_5pi)")
        ->check(CLI::IsMember({"flat", "raubold-lynch"}));
    command.add_option("-t,--slope", production.slope,
                       "Of the fall in t [GeV^-2] (default: 7.5; for five pions 6)");
    command.add_option("--tmin", production.low_t, "Least |t| [GeV^2]");
    command.add_option("--tmax", production.high_t, "Greatest |t| [GeV^2]");
    command.add_option("--beam", production.beam_file, "Beam file (default: the configuration's beamconfig)");
    command.add_option("-m,--electron-energy", production.electron_energy, "[GeV] (default: 12)");
    command.add_option("-p,--coherent-edge", production.coherent_edge, "[GeV] (default: 9)");
    command.add_option("-a,--low-energy", production.low_energy, "Of the photon [GeV] (default: 7.5)");
    command.add_option("-b,--high-energy", production.high_energy, "Of the photon [GeV] (default: 9.5)");
    command
        .add_option("--particles", production.particles,
                    "Name or mass of the recoil and each meson, as p,pi+,0.5479")
        ->delimiter(',')
        ->allow_extra_args(false);
  }

  pwa::Production prepare(const pwa::Model& loaded, const pwa::Reaction& chosen) {
    pwa::Warnings warnings;
    pwa::Production result = resolve_production(production, loaded.configuration(), chosen, warnings);
    print_warnings(warnings.messages());
    generation.is_weighted = files.is_weighted = generation.is_weighted || diagnostics;
    generation.precision = model.intensity_precision();
    generation.target = choose_target(model.common.device, chosen, generation);
    return result;
  }
};

void generate_waves(PwaGenerateOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  if (!options.hddm.empty()) options.outputs.push_back(options.hddm);
  if (options.outputs.empty() && !options.diagnostics)
    throw InputError("name the output, as in -o events.root");
  const pwa::Model model = options.model.load_model();
  const pwa::Reaction& reaction = model.configuration().reaction(options.reaction);
  const pwa::Production production = options.prepare(model, reaction);
  const ProgressBar bar;
  std::vector<std::unique_ptr<pwa::EventFile>> files;
  for (const std::string& path : options.outputs) {
    // A name without an extension stands for all three files, as in gen_5pi.
    const bool is_stem = !std::filesystem::path(path).has_extension() && path != "/dev/null";
    for (const std::string& file :
         is_stem ? std::vector{path + ".root", path + ".hddm", path + ".ascii"} : std::vector{path}) {
      files.push_back(create_event_file(file, production, options.files));
    }
  }
  const std::unique_ptr<pwa::EventFile> proposals =
      options.proposals.empty() ? nullptr
                                : create_event_file(options.proposals, production, {.is_weighted = true});
  JsonReport report(options.model.common.json);

  pwa::Generation& generation = options.generation;
  generation.progress = [&](double done) { bar.show("generating", done); };
  std::uint64_t written = 0;
  const auto write = [&](const pwa::Events& events) {
    for (const auto& file : files) file->write(events);
    written += events.size();
  };
  const pwa::GenerationSummary summary =
      options.weighted_input.empty()
          ? pwa::generate(model, reaction, production, generation, write)
          : pwa::unweight_file(options.weighted_input, reaction.particles.size(), generation, write);
  if (proposals) {
    pwa::Generation weighted = generation;
    weighted.is_weighted = true;
    weighted.events = summary.trials;
    pwa::generate(model, reaction, production, weighted,
                  [&](const pwa::Events& events) { proposals->write(events); });
    proposals->commit();
  }
  for (const auto& file : files) file->commit();

  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  const auto events = static_cast<double>(written);
  const double efficiency = events / static_cast<double>(summary.trials);
  report.write({{"events", written},
                {"seed", generation.seed},
                {"unweighting_efficiency", efficiency},
                {"setup_seconds", summary.setup_seconds},
                {"events_per_second", events / seconds.count()},
                {"device", name(generation.target)},
                {"precision", options.model.common.precision}});
  fmt::print("{} events with masses from {:.4g} to {:.4g} GeV in {:.2f} s; {:.1f}% of the trials were kept\n",
             written, production.low_mass, production.high_mass, seconds.count(), 100 * efficiency);
}

void bench_waves(PwaGenerateOptions& options) {
  const pwa::Model model = options.model.load_model();
  JsonReport report(options.model.common.json);
  nlohmann::ordered_json fields{{"threads", device::thread_count()}};
  backend::Target target{};
  if (model.configuration().reactions[0].samples.contains("data")) {
    target = backend::choose_target(options.model.common.device, 0);
    pwa::Likelihood likelihood(model, target);
    const std::vector<double> start = likelihood.varying_values(model.configuration().starting_values());
    for (const bool with_hessian : {false, true}) {
      fields[with_hessian ? "likelihood_with_hessian_seconds" : "likelihood_with_gradient_seconds"] =
          pwa::seconds_per_call([&] { static_cast<void>(likelihood.at(start, with_hessian)); });
    }
  } else {
    const pwa::Reaction& reaction = model.configuration().reaction(options.reaction);
    const pwa::Production production = options.prepare(model, reaction);
    const pwa::Rates rates = measure_rates(model, reaction, production, options.generation);
    target = options.generation.target;
    fields.update({{"intensities_per_second", rates.intensities},
                   {"operations_per_event", rates.operations},
                   {"events_per_second", rates.events},
                   {"unweighting_efficiency", rates.efficiency},
                   {"precision", options.model.common.precision}});
  }
  fields.update({{"device", name(target)}, {"hardware", hardware(target)}});
  report.write(fields);
  for (const auto& field : fields.items()) fmt::print("{:<40}{}\n", field.key(), field.value().dump());
}

}  // namespace

void add_pwa_generate_command(CLI::App& pwa) {
  const auto options = std::make_shared<PwaGenerateOptions>();
  CLI::App& command =
      *pwa.add_subcommand("generate", "Generate photoproduction events from a configuration or a .fit file");
  options->add_to(command);
  command
      .add_option("-o,--output", options->outputs, "NAME.root, .hddm, .ascii or .momenta; may be repeated")
      ->allow_extra_args(false);
  command.add_option("--hd", options->hddm, "An HDDM file as well");
  command.add_option("-r,--run", options->files.run, "Run number in HDDM")->capture_default_str();
  command.add_flag("--fsroot", options->files.is_fsroot, "Write FSRoot's flat tree nt in place of kin");
  CLI::Option* weighted =
      command.add_flag("--weighted", options->generation.is_weighted, "Keep every trial, with its weight");
  CLI::Option* diagnostics =
      command.add_flag("-d,--diagnostics", options->diagnostics, "As --weighted, and needs no output");
  CLI::Option* proposals =
      command.add_option("--proposals", options->proposals,
                         "Also write to this .root file as many weighted events as there were trials");
  command
      .add_option("-e,--from-weighted", options->weighted_input,
                  "Make no trials, but unweight this .root file into at most --events")
      ->excludes(weighted, diagnostics, proposals, command.get_option("--flat"));
  command.add_option("--batch", "Of gen_5pi; no effect")->check(CLI::PositiveNumber);
  command
      .add_option("-i,--ceiling", "Of gen_5pi; no effect, since the ceiling is settled above every weight")
      ->check(CLI::PositiveNumber);
  command.footer("Example: ampforge pwa generate threepi.cfg --events 100000 -o events.root");
  command.callback(
      [options] { device::with_threads(options->model.common.threads, [&] { generate_waves(*options); }); });
}

void add_pwa_bench_command(CLI::App& pwa) {
  const auto options = std::make_shared<PwaGenerateOptions>();
  CLI::App& command = *pwa.add_subcommand(
      "bench", "Time the intensity and generation or, if the configuration has data, the likelihood");
  options->add_to(command);
  command.callback(
      [options] { device::with_threads(options->model.common.threads, [&] { bench_waves(*options); }); });
}

}  // namespace ampforge::cli
