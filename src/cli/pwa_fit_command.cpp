#include <chrono>
#include <cmath>
#include <list>

#include "cli/pwa_options.hpp"
#include "core/error.hpp"
#include "device/mpi.hpp"
#include "device/threads.hpp"
#include "pwa/fit/fitter.hpp"
#include "pwa/fit/page.hpp"

namespace ampforge::cli {
namespace {

using Json = nlohmann::ordered_json;

struct PwaFitOptions {
  PwaOptions model;
  std::string seed_file, page, scanned;
  int restarts = 0, replicas = 0, most_calls = 10'000, least_status = 3;
  std::uint64_t seed = 1;
  bool minos = false, only_likelihood = false, skip_fit = false, test = false;
};

Json estimate_json(const pwa::Estimate& estimate) {
  return {{"value", estimate.value},
          {"error", estimate.error},
          {"error_fixed_shapes", estimate.error_fixed_shapes}};
}

/// One run of `pwa fit`: the fits that its options ask for, and their files.
/// All ranks run all fits together, and the first alone writes.
class FitRun {
 public:
  FitRun(const PwaFitOptions& options, const pwa::Model& model,
         const std::shared_ptr<device::Communicator>& ranks)
      : options_(options),
        writes_(ranks->rank() == 0),
        configuration_(model.configuration()),
        name_(configuration_.fit_name.empty() ? std::filesystem::path(configuration_.file).stem().string()
                                              : configuration_.fit_name),
        scan_(options.scanned.empty() ? std::nullopt
                                      : std::optional(pwa::Scan(configuration_, options.scanned))),
        // The size of a fit is not known before its samples are read, so `auto` keeps to the CPU.
        likelihood_(model, backend::choose_target(options.model.common.device, 0),
                    scan_ ? std::optional(scan_->variable) : std::nullopt, ranks),
        fitter_(likelihood_, options.most_calls) {
    if (configuration_.fit_name.empty())
      likelihood_.warnings().add(configuration_.file, "no fit line; the results go to " + name_ + ".fit");
    if (writes_) print_warnings(likelihood_.warnings().messages());
  }

  /// Returns why the fit failed, or nothing.
  std::string run(Json& report) {
    if (options_.test) return writes_ ? print_test_events() : "";
    if (options_.only_likelihood) {
      report["minus_2_log_likelihood"] = fitter_.at_start().value;
      if (writes_) fmt::print("{:.17g}\n", report["minus_2_log_likelihood"].get<double>());
      return "";
    }
    // Each place is tried before the work.
    std::list<WholeFile> files;
    for (const std::string& path : output_paths()) files.emplace_back(path);
    files.clear();

    const pwa::Results results = best_fit(report);
    std::string fault = options_.skip_fit ? "" : fitter_.fault(results.minimum(), options_.least_status);
    if (writes_) write_files(results, fault.empty());
    describe(results, report);
    if (fault.empty() && options_.minos) add_profile_errors(results, report);
    if (fault.empty() && options_.replicas > 0) fault = add_bootstrap(results, report);
    if (writes_) print_tables(report);
    return fault;
  }

 private:
  void write_whole(const std::string& path, const std::string& text) const {
    if (!writes_) return;
    WholeFile file(path);
    file.write(text);
    file.commit();
  }

  [[nodiscard]] std::vector<std::string> output_paths() const {
    if (!writes_) return {};
    std::vector<std::string> paths{name_ + ".fit", options_.seed_file, options_.page};
    for (const pwa::Reaction& reaction : configuration_.reactions)
      paths.push_back(reaction.reads_integrals ? "" : reaction.integral_file);
    std::erase(paths, "");
    return paths;
  }

  std::string print_test_events() {
    const std::vector<double> start = configuration_.starting_values();
    for (const pwa::ReactionLikelihood& part : likelihood_.reactions()) {
      for (std::size_t event = 0; event < std::min<std::size_t>(2, part.data().size()); ++event) {
        const pwa::Point point{part.data().momenta(event), {start.begin(), start.end()}};
        fmt::print("{}, event {}: intensity {}\n", part.reaction().name, event,
                   likelihood_.model().intensity(part.reaction(), point).literal());
        auto amplitude = part.reaction().amplitudes.begin();
        for (const pwa::Complex& value : likelihood_.model().amplitudes(part.reaction(), point)) {
          fmt::print("  {} ({}, {})\n", amplitude++->name, value.re.literal(), value.im.literal());
        }
      }
    }
    return "";
  }

  pwa::Results best_fit(Json& report) {
    if (options_.restarts == 0) {
      const pwa::Minimum start = fitter_.at_start();
      report["starting_minus_2_log_likelihood"] = start.value;
      if (options_.skip_fit) return {likelihood_, start};
      if (!scan_) return {likelihood_, fitter_.fit(configuration_.starting_values())};
    }
    std::optional<pwa::Results> best;
    const auto rank = [&](const pwa::Minimum& m) {
      return std::pair(!fitter_.fault(m, options_.least_status).empty(), m.value);
    };
    for (std::size_t i = 0; i < (scan_ ? scan_->values.size() : options_.restarts); ++i) {
      std::vector<double> start =
          scan_ ? configuration_.starting_values() : fitter_.random_start(options_.seed, i);
      if (scan_) start[scan_->variable] = scan_->values[i];
      const pwa::Results results(likelihood_,
                                 fitter_.fit(start, scan_ ? std::optional(scan_->variable) : std::nullopt));
      const pwa::Minimum& minimum = results.minimum();
      write_whole(fmt::format("{}_{}.fit", name_, i), results.fit_file());
      Json entry{{"minus_2_log_likelihood", minimum.value}, {"error_matrix_status", minimum.matrix_status()}};
      if (scan_) entry["value"] = scan_->values[i];
      report[scan_ ? "scan" : "restarts"].push_back(entry);
      if (writes_)
        fmt::print(stderr, "fit {}: -2 ln L = {:.4f}, status {}\n", i, minimum.value,
                   minimum.matrix_status());
      if (!best || rank(minimum) < rank(best->minimum())) best = results;
    }
    if (!std::isfinite(best->minimum().value)) static_cast<void>(fitter_.at_start());
    return *best;
  }

  void write_files(const pwa::Results& results, bool is_good) {
    write_whole(name_ + ".fit", results.fit_file());
    for (std::size_t r = 0; r < configuration_.reactions.size(); ++r) {
      const pwa::Reaction& reaction = configuration_.reactions[r];
      if (!reaction.reads_integrals && !reaction.integral_file.empty())
        write_whole(reaction.integral_file, results.integral_file(r));
    }
    if (is_good && !options_.seed_file.empty()) write_whole(options_.seed_file, results.seed_file());
    if (!options_.page.empty()) write_whole(options_.page, fit_page(likelihood_, results));
  }

  void describe(const pwa::Results& results, Json& report) {
    const pwa::Minimum& minimum = results.minimum();
    report.update({{"minus_2_log_likelihood", minimum.value},
                   {"converged", minimum.has_converged},
                   {"error_matrix_status", minimum.matrix_status()},
                   {"estimated_distance_to_minimum", minimum.distance},
                   {"calls", minimum.calls},
                   {"phases", Json::array()}});
    for (const auto& [name, variable] : results.names()) {
      report["parameters"][name] = {{"value", results.values()[variable]},
                                    {"error", results.error(variable)}};
    }
    for (const pwa::Yield& yield : results.yields()) {
      report["yields"][yield.name] = {{"corrected", estimate_json(yield.corrected)},
                                      {"detected", estimate_json(yield.detected)},
                                      {"fraction", estimate_json(yield.fraction)}};
    }
    for (const pwa::Phase& phase : results.phases()) {
      report["phases"].push_back({{"amplitude", phase.amplitude},
                                  {"reference", phase.reference},
                                  {"value_rad", phase.difference.value},
                                  {"error_rad", phase.difference.error}});
    }
    if (!writes_) return;
    for (const std::size_t i : minimum.at_bounds)
      print_warnings({varying_name(i) + " ends at a bound, and counts as fixed there"});
  }

  [[nodiscard]] const std::string& varying_name(std::size_t i) const {
    return configuration_.variables[likelihood_.varying()[i]].name;
  }

  void add_profile_errors(const pwa::Results& results, Json& report) const {
    std::size_t i = 0;
    for (const auto& errors : fitter_.profile_errors(results.minimum())) {
      report["parameters"][varying_name(i++)].update(
          {{"minos_lower", errors[0]}, {"minos_upper", errors[1]}});
    }
  }

  std::string add_bootstrap(const pwa::Results& results, Json& report) const {
    // Sums of the deviations from the fit, and of their squares.
    std::map<Json*, std::array<double, 2>> sums;
    double good = 0;
    for (int index = 0; index < options_.replicas; ++index) {
      const pwa::Results replica = fitter_.bootstrap(results.values(), options_.seed, index);
      write_whole(fmt::format("{}_bootstrap_{}.fit", name_, index), replica.fit_file());
      if (!replica.minimum().has_converged) continue;
      ++good;
      const auto note = [&](Json& entry, double value) {
        const double deviation = value - entry["value"].get<double>();
        sums[&entry][0] += deviation;
        sums[&entry][1] += deviation * deviation;
      };
      for (const auto& [name, variable] : replica.names())
        note(report["parameters"][name], replica.values()[variable]);
      for (const pwa::Yield& yield : replica.yields()) {
        note(report["yields"][yield.name]["corrected"], yield.corrected.value);
        note(report["yields"][yield.name]["fraction"], yield.fraction.value);
      }
    }
    if (good < 2) return "fewer than two bootstrap replicas converged";
    for (const auto& [entry, sum] : sums)
      (*entry)["bootstrap_error"] = std::sqrt(std::max(0.0, sum[1] - sum[0] * sum[0] / good) / (good - 1));
    report["bootstrap_replicas"] = good;
    return "";
  }

  void print_tables(Json& report) const {
    const auto cell = [](const Json& entry) {
      std::string text =
          fmt::format("{:>13.6g} +- {:<10.4g}", entry["value"].get<double>(), entry["error"].get<double>());
      for (const char* key : {"minos_lower", "minos_upper", "bootstrap_error"}) {
        if (entry.contains(key)) text += fmt::format(" {} {:<10.4g}", key, entry[key].get<double>());
      }
      return text;
    };
    fmt::print("-2 ln L = {:.6f}\n\n", report["minus_2_log_likelihood"].get<double>());
    for (std::size_t i = 0; i < likelihood_.varying().size(); ++i)
      fmt::print("{:<36}{}\n", varying_name(i), cell(report["parameters"][varying_name(i)]));
    fmt::print("\n{:<12}{:^27}{:^27}{:^27}\n", "wave", "detected", "corrected", "fraction");
    for (const auto& yield : report["yields"].items()) {
      fmt::print("{:<12}{}{}{}\n", yield.key(), cell(yield.value()["detected"]),
                 cell(yield.value()["corrected"]), cell(yield.value()["fraction"]));
    }
    for (const Json& phase : report["phases"]) {
      fmt::print("phase of {} to {}: {:.4f} +- {:.4f}\n", phase["amplitude"].get<std::string>(),
                 phase["reference"].get<std::string>(), phase["value_rad"].get<double>(),
                 phase["error_rad"].get<double>());
    }
  }

  const PwaFitOptions& options_;
  bool writes_;
  const pwa::Configuration& configuration_;
  std::string name_;
  std::optional<pwa::Scan> scan_;
  pwa::Likelihood likelihood_;
  pwa::Fitter fitter_;
};

void fit_waves(const PwaFitOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  if (options.model.common.precision != "f64")
    throw InputError("a fit always runs in f64; leave out --precision");
  const pwa::Model model = options.model.load_model();
  // Ending MPI waits for all ranks, and an error may strike one alone. So an error leaves MPI running, and
  // mpirun then stops the others.
  static auto* const ranks = new std::shared_ptr(device::mpi::world());
  const bool is_first = (*ranks)->rank() == 0;
  JsonReport file(is_first ? options.model.common.json : "");
  Json report = Json::object();
  const std::string fault = FitRun(options, model, *ranks).run(report);
  ranks->reset();
  report["seconds"] = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  file.write(report);
  if (is_first && !fault.empty()) throw RunError("the fit failed: {}", fault);
}

}  // namespace

void add_pwa_fit_command(CLI::App& pwa) {
  const auto options = std::make_shared<PwaFitOptions>();
  CLI::App& command = *pwa.add_subcommand("fit", "Fit a configuration to its data, and write NAME.fit");
  options->model.add_to(command);
  CLI::Option* restarts = command
                              .add_option("-r,--restarts", options->restarts,
                                          "Fit from this many random starts, and keep the best")
                              ->check(CLI::Range(0, 1'000'000));
  command.add_option("--seed", options->seed, "For restarts and the bootstrap; also -rs")
      ->check(CLI::NonNegativeNumber)
      ->capture_default_str();
  CLI::Option* replicas =
      command.add_option("--bootstrap", options->replicas, "Then fit this many resampled data sets")
          ->check(CLI::Range(2, 1'000'000));
  CLI::Option* minos =
      command.add_flag("-n,--minos", options->minos, "Also find errors from the profile likelihood");
  CLI::Option* scan =
      command.add_option("-p,--scan", options->scanned, "Fit at each value of this parameter's parScan line")
          ->excludes(restarts, replicas, minos);
  command.add_flag("-H,--hesse")->description("No effect: errors always come from the exact Hessian");
  command.add_option("-m,--max-calls", options->most_calls, "Of the likelihood with its gradient")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command
      .add_option("-e,--error-matrix", options->least_status,
                  "Least status of a good fit: 3, or 2 to allow flat directions")
      ->check(CLI::Range(0, 3))
      ->capture_default_str();
  command.add_option("-s,--seed-file", options->seed_file, "Write the fitted values as configuration lines");
  command.add_option("--html", options->page, "Write a page that shows the data against the fit");
  command.add_flag("-l,--likelihood", options->only_likelihood,
                   "Print -2 ln L at the starting values, and stop");
  command.add_flag("-d,--no-fit", options->skip_fit, "Write the results for the starting values")
      ->excludes(restarts, replicas, minos, scan);
  command.add_flag("--test", options->test, "Print the amplitudes of two events, and stop");
  command.footer("Example: ampforge pwa fit model.cfg -r 20 --html fit.html");
  command.callback(
      [options] { device::with_threads(options->model.common.threads, [&] { fit_waves(*options); }); });
}

}  // namespace ampforge::cli
