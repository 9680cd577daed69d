#include "generator/settings.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "generator/setting_table.hpp"
#include "generator/setting_value.hpp"

namespace ampforge::generator {
namespace {

std::vector<std::string> setting_names() {
  std::vector<std::string> names;
  for (const SettingSection& section : setting_sections()) {
    for (const SettingRow& row : section.rows) names.emplace_back(row.name);
  }
  return names;
}

/// "PLACE: " if the user gave the setting.
std::string place_of(const Settings& settings, std::string_view name) {
  const auto given = settings.given.find(name);
  return given == settings.given.end() ? "" : given->second.place + ": ";
}

void check_refusals(const Settings& settings) {
  for (const auto& [name, given] : settings.given) {
    const SettingRow* row = find_setting(name);
    AMPFORGE_EXPECT(row != nullptr);
    const auto* refused = std::get_if<Refused>(&row->treatment);
    if (refused == nullptr || is_neutral(*refused, given.value)) continue;
    throw InputError("{}: {} = {} asks for {}, which ampforge does not support; use --set {}='{}'",
                     given.place, name, given.value, row->meaning, name, refused->neutral);
  }
}

void check_densities(const Settings& settings, int beam, int lpp, const std::string& pdlabel) {
  if (lpp == 0 || pdlabel == "lhapdf") return;
  throw InputError(
      "{}pdlabel = {} is not supported for the hadrons of beam {}; use --set pdlabel=lhapdf --set lhaid={} "
      "(NNPDF23_lo_as_0130_qed) or another LHAPDF set, or --set lpp{}=0 for a beam without partons",
      place_of(settings, fmt::format("pdlabel{}", beam)), pdlabel, beam, Settings{}.lhaid, beam);
}

void check_scale_choice(const Settings& settings) {
  const int choice = settings.dynamical_scale_choice;
  const bool all_fixed = settings.fixed_ren_scale && (settings.lpp1 == 0 || settings.fixed_fac_scale1) &&
                         (settings.lpp2 == 0 || settings.fixed_fac_scale2);
  if (choice > 0 || all_fixed || (choice == -1 && !settings.has_hadron_beam())) return;
  throw InputError(
      "{}dynamical_scale_choice = {} ({}) is not supported; use --set dynamical_scale_choice=3 for HT/2, "
      "another choice from 1 to 4, or fixed scales",
      place_of(settings, "dynamical_scale_choice"), choice,
      choice == 0 ? "a scale in Fortran" : "MadGraph's clustering scale");
}

}  // namespace

void assign_setting(std::string_view name, std::string_view value, std::string_view place,
                    Settings& settings) {
  const std::string key = lowercase(trim(name));
  const SettingRow* row = find_setting(key);
  if (row == nullptr) {
    throw InputError("{}: unknown setting '{}'{}; docs/settings.md lists them all", place, trim(name),
                     suggestion(key, setting_names()));
  }
  if (std::holds_alternative<BothBeams>(row->treatment)) {
    assign_setting(key + "1", value, place, settings);
    assign_setting(key + "2", value, place, settings);
  }
  try {
    parse_value(*row, trim(value), settings);
  } catch (const InputError& error) {
    throw InputError("{}: {}: {}", place, key, error.what());
  }
  if (key == "lhaid") settings.pdf_set.clear();
  settings.given[key] = {std::string(trim(value)), std::string(place)};
}

void apply_setting(std::string_view assignment, Settings& settings) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string_view::npos)
    throw InputError("--set {}: write NAME=VALUE, such as ptj=30", assignment);
  assign_setting(assignment.substr(0, equals), assignment.substr(equals + 1), "--set", settings);
}

std::vector<std::string> check_settings(const Settings& settings) {
  check_refusals(settings);
  check_densities(settings, 1, settings.lpp1, settings.pdlabel1);
  check_densities(settings, 2, settings.lpp2, settings.pdlabel2);
  check_scale_choice(settings);
  std::vector<std::string> notes;
  if (settings.use_syst)
    notes.emplace_back("use_syst is on, but no scale or PDF variation weights are written");
  return notes;
}

}  // namespace ampforge::generator
