#include "generator/settings.hpp"

#include <tuple>

#include "core/error.hpp"
#include "core/text.hpp"
#include "generator/bias.hpp"
#include "generator/expression.hpp"
#include "generator/setting_table.hpp"
#include "generator/setting_value.hpp"
#include "generator/variation_arguments.hpp"

namespace ampforge::generator {
namespace {

constexpr int madgraph_lhaid = 230000;  // In its default cards, unused.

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
    throw InputError("{}: {} = {} asks for {}, which ampforge does not support; set {} to '{}'", given.place,
                     name, given.value, row->meaning, name, refused->neutral);
  }
}

void check_beam(const Settings& settings, int beam, int lpp, const std::string& pdlabel,
                double polarisation) {
  if (lpp == 0) return;
  if (std::abs(lpp) > 1) {
    throw InputError("{0}lpp{1} = {2} asks for {3}, which ampforge does not support; set lpp{1} to 0 or 1",
                     place_of(settings, fmt::format("lpp{}", beam)), beam, lpp,
                     std::abs(lpp) == 2 ? "photons from an intact proton" : "radiation from a lepton beam");
  }
  if (pdlabel != "lhapdf" && pdlabel != "nn23lo1") {
    throw InputError(
        "{}pdlabel = {} is not supported for the hadrons of beam {}; set pdlabel to nn23lo1, or to lhapdf "
        "with "
        "the set's lhaid, or set lpp{} to 0 for a beam without partons",
        place_of(settings, fmt::format("pdlabel{}", beam)), pdlabel, beam, beam);
  }
  if (polarisation != 0) {
    throw InputError("{0}beam {1} is a hadron, which cannot be polarised; set polbeam{1} to 0",
                     place_of(settings, fmt::format("polbeam{}", beam)), beam);
  }
}

void check_combinations(const Settings& settings) {
  const auto require = [&](bool holds, std::string_view name, std::string_view message) {
    if (!holds) throw InputError("{}{}", place_of(settings, name), message);
  };
  require(settings.lpp1 == 0 || settings.lpp2 == 0 || settings.pdlabel1 == settings.pdlabel2, "pdlabel2",
          "two hadron beams take the same parton densities; set pdlabel for both");
  const int choice = settings.dynamical_scale_choice;
  require((choice != 0 && choice <= 4) || !settings.custom_scale.empty(), "dynamical_scale_choice",
          fmt::format("dynamical_scale_choice = {} asks for a scale in Fortran; set custom_scale to an "
                      "expression, such as 'sum_mt(all) / 4', in its place",
                      choice));
  require(!settings.me_frame.empty(), "me_frame",
          "me_frame names no particle; set it to [1, 2] for the partonic frame");
  require(settings.ickkw == 0 || settings.maxjetflavor < 6, "maxjetflavor",
          "MLM merging cannot count top quarks as jets; set maxjetflavor to 5 or less");
  require(settings.ktdurham <= 0 || settings.dparameter > 0, "dparameter",
          "ktdurham needs a radius; set dparameter to a positive value");
  require(settings.ptgmin <= 0 || settings.r0gamma > 0, "r0gamma",
          "photon isolation needs a cone; set r0gamma to a positive value");
  for (const auto& [name, text, kind] :
       {std::tuple{"custom_cut", settings.custom_cut, Expression::Kind::truth},
        {"custom_scale", settings.custom_scale, Expression::Kind::number},
        {"custom_bias", settings.custom_bias, Expression::Kind::number}}) {
    try {
      if (!text.empty()) static_cast<void>(Expression(text, kind, settings.maxjetflavor));
    } catch (const InputError& error) {
      throw InputError("{}{} '{:.200}': {}; see docs/expressions.md", place_of(settings, name), name, text,
                       error.what());
    }
  }
}

void check_weights(const Settings& settings) {
  const auto at = [&](std::string_view name, const auto& check) {
    try {
      static_cast<void>(check(settings));
    } catch (const InputError& error) {
      throw InputError("{}{}", place_of(settings, name), error.what());
    }
  };
  at(settings.was_given("bias_module") ? "bias_module" : "custom_bias", bias_expression);
  if (settings.writes_variations()) at("systematics_arguments", variation_arguments);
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

void remove_cuts(Settings& settings) {
  const auto remove = [&](std::string_view name, std::string_view value) {
    assign_setting(name, value, "no_parton_cut", settings);
  };
  const Settings defaults;
  for (const SettingSection& section : setting_sections()) {
    if (!section.holds_windows) continue;
    for (const SettingRow& row : section.rows) {
      if (const auto* limit = std::get_if<double Settings::*>(&row.treatment))
        remove(row.name, defaults.**limit < 0 ? "-1" : "0");
      if (std::holds_alternative<ByPdg Settings::*>(row.treatment)) remove(row.name, "{}");
    }
  }
  for (const char* name : {"etaj", "etaa", "etal", "ktdurham", "ptlund"}) remove(name, "-1");
  for (const char* name : {"ptgmin", "xqcut", "cut_decays"}) remove(name, "0");
}

std::vector<std::string> check_settings(const Settings& settings) {
  check_refusals(settings);
  check_beam(settings, 1, settings.lpp1, settings.pdlabel1, settings.polbeam1);
  check_beam(settings, 2, settings.lpp2, settings.pdlabel2, settings.polbeam2);
  check_combinations(settings);
  check_weights(settings);
  std::vector<std::string> notes;
  if (settings.xqcut > 0 && settings.ickkw == 0)
    notes.emplace_back(
        "xqcut cuts on the jets' clustering scales, but without ickkw = 1 they cannot be merged");
  if (settings.uses_built_in_pdf() && (settings.lhaid != Settings{}.lhaid || !settings.pdf_set.empty()) &&
      settings.lhaid != madgraph_lhaid)
    notes.emplace_back(
        "pdlabel is nn23lo1, so lhaid and pdf_set have no effect; set pdlabel to lhapdf for them");
  if (settings.use_syst && !settings.writes_variations())
    notes.emplace_back("systematics_program is none, so no scale or PDF weights are written");
  return notes;
}

}  // namespace ampforge::generator
