#include "cli/common_options.hpp"

#include "core/version.hpp"
#include "generator/run_card.hpp"
#include "widths/automatic.hpp"

namespace ampforge::cli {

void CommonOptions::add_to(CLI::App& command) {
  command
      .add_option("--device", device,
                  "auto, cpu or cuda; or one back end: avx2, avx512, portable, interpreter, extended")
      ->capture_default_str();
  command.add_option("--threads", threads, "CPU threads (default: all cores)")->check(CLI::Range(1, 4096));
  command.add_option("--precision", precision, "Floating-point precision")
      ->transform(CLI::IsMember({"f64", "mixed", "f32"}, CLI::ignore_case))
      ->capture_default_str();
  command.add_option("--json", json, "Write the results to this file as JSON");
}

void ProcessOptions::add_to(CLI::App& command) {
  command.add_option("process", process, "Such as \"p p > t t~ j\", in quotes")->required();
  command.add_option("--model", model, "NAME or folder of a UFO model, with an optional -RESTRICTION")
      ->capture_default_str();
  command.add_option("--param-card", param_card, "Masses, widths and couplings, as a MadGraph param card");
  command.add_flag("--complex-mass-scheme", complex_mass_scheme,
                   "Complex masses in propagators and couplings");
}

model::ParamCard ProcessOptions::card() const {
  model::ParamCard values(model, {.complex_mass_scheme = complex_mass_scheme});
  if (!param_card.empty()) values.read_file(param_card);
  return values;
}

model::Model ProcessOptions::load_model() const { return widths::load_model(card()); }

void SettingOptions::add_to(CLI::App& command) {
  command.add_option("--run-card", run_card, "Beams, scales and cuts, as a MadGraph run card");
  command.add_option("--set", assignments, "NAME=VALUE: one run-card setting, which overrides the card")
      ->allow_extra_args(false);
}

generator::Settings SettingOptions::settings() const {
  generator::Settings result;
  if (!run_card.empty()) generator::read_run_card(run_card, result);
  for (const std::string& assignment : assignments) apply_setting(assignment, result);
  return result;
}

JsonReport::JsonReport(const std::string& path) {
  if (!path.empty()) file_.emplace(path);
}

void JsonReport::write(nlohmann::ordered_json fields) {
  if (!file_) return;
  fields["schema_version"] = 1;
  fields["version"] = version();
  file_->write(fields.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace) + "\n");
  file_->commit();
}

}  // namespace ampforge::cli
