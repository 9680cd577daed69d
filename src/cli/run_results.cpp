#include "cli/run_results.hpp"

#include "cli/progress_bar.hpp"
#include "device/threads.hpp"

namespace ampforge::cli {

generator::RunResult run_with_progress(const model::Model& model, const generator::RunRequest& request,
                                       int threads) {
  generator::RunResult result;
  device::with_threads(threads, [&] {
    const ProgressBar bar;
    result = run(
        model, request, [&](std::string_view stage, double done) { bar.show(stage, done); },
        [](std::string_view message) { fmt::print(stderr, "{}\n", message); });
  });
  return result;
}

nlohmann::ordered_json run_fields(const generator::RunResult& result, const std::string& precision) {
  const auto events = static_cast<double>(result.events);
  const char* value_key = result.is_width ? "width_gev" : "cross_section_pb";
  const char* error_key = result.is_width ? "error_gev" : "error_pb";
  nlohmann::ordered_json fields{
      {value_key, result.value}, {error_key, result.error}, {"events", result.events}};
  if (result.events == 0) return fields;
  for (const auto& [number, value, error] : result.processes)
    fields["processes"].push_back({{"number", number}, {value_key, value}, {error_key, error}});
  for (const auto& [name, number, value, error] : result.groups)
    fields["subprocesses"].push_back(
        {{"name", name}, {"number", number}, {value_key, value}, {error_key, error}});
  fields.update({{"unweighting_efficiency", events / static_cast<double>(result.trials)},
                 {"strict_efficiency", result.strict_efficiency},
                 {"events_per_matrix_element", events / static_cast<double>(result.matrix_elements)},
                 {"flows", result.flows},
                 {"guides", result.guides},
                 {"overweight_share", result.overweight_share},
                 {"setup_seconds", result.setup_seconds},
                 {"events_per_second", events / result.event_seconds},
                 {"seed", result.seed},
                 {"device", name(result.target)},
                 {"precision", precision}});
  return fields;
}

void print_run(const generator::RunResult& result, const std::string& file) {
  fmt::print("{}: {:.6g} +- {:.2g} {}\n", result.is_width ? "Width" : "Cross section", result.value,
             result.error, result.is_width ? "GeV" : "pb");
  for (const auto& [number, value, error] : result.processes) {
    if (result.processes.size() > 1) fmt::print("  @{}: {:.6g} +- {:.2g}\n", number, value, error);
  }
  if (file.empty()) return;
  if (result.events == 0) return fmt::print("Gridpack in {}\n", file);
  fmt::print("{} events in {} (efficiency {:.3g}%, overweight share {:.2g}%, {:.3g} s)\n", result.events,
             file, 100 * static_cast<double>(result.events) / static_cast<double>(result.trials),
             100 * result.overweight_share, result.setup_seconds + result.event_seconds);
}

}  // namespace ampforge::cli
