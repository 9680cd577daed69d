#include "generator/bias.hpp"

#include <filesystem>

#include "core/error.hpp"

namespace ampforge::generator {
namespace {

/// (pT of the hardest jet / target)^power, or 1 without a jet.
std::string hardest_jet_bias(const Settings& settings) {
  std::map<std::string, double> values{{"ptj_bias_target_ptj", 1000}, {"ptj_bias_enhancement_power", 4}};
  for (const auto& [name, value] : settings.bias_parameters) {
    if (!values.contains(name))
      throw InputError(
          "bias_parameters names {}; ptj_bias has ptj_bias_target_ptj and ptj_bias_enhancement_power", name);
    values[name] = value;
  }
  const double target = values["ptj_bias_target_ptj"];
  if (target <= 0) throw InputError("ptj_bias_target_ptj is {}; make it positive", target);
  return fmt::format("max(pt(j[1]) / {}, 1 - count(j)) ^ ({})", target, values["ptj_bias_enhancement_power"]);
}

}  // namespace

std::string bias_expression(const Settings& settings) {
  const std::string module =
      std::filesystem::path(settings.bias_module + "/").parent_path().filename().string();
  std::string text = settings.custom_bias;
  if (module == "ptj_bias") {
    if (!text.empty()) throw InputError("bias_module and custom_bias are both set; keep one");
    text = hardest_jet_bias(settings);
  } else if (!module.empty() && module != "none" && module != "dummy") {
    throw InputError(
        "bias_module = {} is Fortran, which ampforge does not compile; choose ptj_bias, or set custom_bias "
        "to an "
        "expression such as 'ht(all)^2'",
        settings.bias_module);
  }
  if (!text.empty() && settings.event_norm != "average")
    throw InputError(
        "biased events have unequal weights, which readers take in pb; set event_norm to average");
  return text;
}

Settings without_bias(Settings settings) {
  settings.bias_module = "none";
  settings.custom_bias.clear();
  return settings;
}

}  // namespace ampforge::generator
