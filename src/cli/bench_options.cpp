#include "cli/bench_options.hpp"

namespace ampforge::cli {

void BenchOptions::add_to(CLI::App& command) {
  process.add_to(command);
  command.add_option("--energy", given.energy, "Collision energy [GeV]")
      ->check(CLI::PositiveNumber)
      ->capture_default_str();
  command.add_option("--seed", given.seed, "Random seed")->capture_default_str();
  command.add_flag("--select", given.options.selects, "Also draw a helicity configuration and a colour flow");
  command.add_flag("--cuts", cuts,
                   "Leave points that fail the default cuts out of the mean; --run-card and --set imply it");
  settings.add_to(command);
  common.add_to(command);
}

generator::BenchmarkRequest BenchOptions::request() const {
  generator::BenchmarkRequest request = given;
  request.process = process.process;
  request.device = common.device;
  request.options.precision = amplitude::parse_precision(common.precision);
  if (cuts || !settings.run_card.empty() || !settings.assignments.empty()) request.cuts = settings.settings();
  return request;
}

nlohmann::ordered_json BenchOptions::subject(backend::Target target) const {
  return {{"process", process.process},
          {"model", process.model},
          {"energy_gev", given.energy},
          {"hardware", hardware(target)},
          {"device", name(target)},
          {"precision", common.precision},
          {"selects_helicity_and_colour", given.options.selects}};
}

nlohmann::ordered_json result_fields(const generator::BenchmarkResult& result) {
  const amplitude::Strategy& strategy = *result.tuning.strategy;
  return {{"matrix_elements_per_second", result.rate()},
          {"matrix_elements_per_second_with_copies",
           static_cast<double>(result.events) / (result.seconds.matrix_elements + result.seconds.copies)},
          {"mean_matrix_element", result.mean},
          {"mean_matrix_element_error", result.error},
          {"events", result.events},
          {"events_passing_cuts", result.passing},
          {"random_seconds", result.seconds.random_numbers},
          {"phase_space_seconds", result.seconds.phase_space},
          {"matrix_element_seconds", result.seconds.matrix_elements},
          {"copy_seconds", result.seconds.copies},
          {"threads", result.threads},
          {"batch_events", result.tuning.batch},
          {"streams", result.tuning.streams},
          {"operations_per_event", result.operations},
          {"schedule", strategy.tabled ? "tabled" : "unrolled"},
          {"strategy",
           {{"block_helicities", strategy.block_helicities},
            {"fused_colours", strategy.fused_colours},
            {"squares_per_task", strategy.squares_per_task},
            {"wave_blocks", strategy.wave_blocks},
            {"fused_nodes", strategy.fused_nodes},
            {"recomputed_legs", strategy.recomputed_legs},
            {"fermion_weight", strategy.fermion_weight},
            {"inlined_legs", strategy.inlined_legs},
            {"regular", strategy.regular}}},
          {"launch_shape", result.launch_shape}};
}

void print_fields(const nlohmann::ordered_json& fields) {
  for (const auto& field : fields.items()) {
    const nlohmann::ordered_json& value = field.value();
    const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
    fmt::print("{:<40}{}\n", field.key(),
               value.is_number_float() ? fmt::format("{:.6g}", value.get<double>()) : text);
  }
}

}  // namespace ampforge::cli
