#include "script/run_card.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"
#include "generator/run_card.hpp"
#include "generator/setting_value.hpp"
#include "script/card_text.hpp"
#include "script/commands.hpp"

namespace ampforge::script {
namespace {

/// One name for several settings.
struct Shortcut {
  std::string_view name;
  std::string_view fixed;  ///< Names and values in turn.
  std::string_view
      scaled;  ///< The names that get the argument times `factor`. Empty if there is no argument.
  double factor = 1;
};

constexpr std::array<Shortcut, 10> shortcuts{{
    {"lhc", "lpp 1", "ebeam", 500},  // The collision energy in TeV.
    {"lcc", "lpp 1", "ebeam", 500},
    {"lep", "lpp 0", "ebeam", 0.5},  // In GeV.
    {"ilc", "lpp 0", "ebeam", 0.5},
    {"fixed_scale", "fixed_ren_scale True fixed_fac_scale True", "scale dsqrt_q2fact1 dsqrt_q2fact2"},
    {"pp", "lpp 1 nb_proton1 1 nb_proton2 1 nb_neutron1 0 nb_neutron2 0 mass_ion1 -1 mass_ion2 -1"},
    {"pbp", "lpp 1 nb_proton1 82 nb_neutron1 126"},
    {"pbpb", "lpp 1 nb_proton1 82 nb_proton2 82 nb_neutron1 126 nb_neutron2 126"},
    {"no_parton_cut"},
    {"nocut"},
}};

}  // namespace

std::string new_run_card(const generator::Settings& settings) {
  const auto value = [&](const std::string& name) {
    return format_value(*generator::find_setting(name), settings);
  };
  const std::string whole = format_run_card(settings, true);
  std::string card = "  tag_1 = run_tag                ! Part of the banner's name\n";
  for (const std::string_view line : split_lines(whole)) {
    const std::string name = run_entry_name(line);
    const std::string stem = name.substr(0, name.size() - 1);
    // People's tools look for these two names, as MadGraph writes them.
    if (!is_one_of(stem, {"pdlabel", "fixed_fac_scale"}) || value(stem + "1") != value(stem + "2")) {
      card += fmt::format("{}\n", line);
    } else if (name.ends_with('1')) {
      card += fmt::format("  {:<30} ! {}\n", fmt::format("{} = {}", value(name).value_or(""), stem),
                          generator::find_setting(stem)->meaning);
    }
  }
  return card;
}

RunCard::RunCard(std::string text, std::string_view source) : text_(std::move(text)) {
  settings_.pdlabel1 = settings_.pdlabel2 = "nn23lo1";
  settings_.dynamical_scale_choice = -1;
  generator::parse_run_card(text_, source, settings_);
}

std::vector<std::string> RunCard::names() {
  std::vector<std::string> all;
  for (const generator::SettingSection& section : generator::setting_sections()) {
    for (const generator::SettingRow& row : section.rows) all.emplace_back(row.name);
  }
  for (const Shortcut& shortcut : shortcuts) all.emplace_back(shortcut.name);
  return all;
}

bool RunCard::knows(std::string_view name) { return std::ranges::count(names(), name) != 0; }

void RunCard::set(std::string_view name, std::string_view value, std::string_view place) {
  const generator::Settings before = settings_;
  apply(name, value, place);
  write_changes(before);
}

void RunCard::apply(std::string_view name, std::string_view value, std::string_view place) {
  const auto* shortcut = std::ranges::find(shortcuts, name, &Shortcut::name);
  if (shortcut == shortcuts.end()) {
    if (value.empty()) throw InputError("{}: give a value, as in 'set {} VALUE'", place, name);
    return assign_setting(name, value, place, settings_);
  }
  const std::optional<double> number = parse_number(value);
  if (!shortcut->scaled.empty() && !number)
    throw InputError("{}: {} takes one number, without a unit, not '{}'", place, name, value);
  if (shortcut->scaled.empty() && !is_one_of(lowercase(value), {"", "t", "true", ".true.", "1", "on"}))
    throw InputError("{}: {} takes no value; write 'set {}', or leave the line out", place, name, name);
  if (shortcut->fixed.empty()) return remove_cuts(settings_);
  const std::vector<std::string_view> fixed = split_words(shortcut->fixed);
  for (std::size_t i = 0; i < fixed.size(); i += 2) assign_setting(fixed[i], fixed[i + 1], place, settings_);
  for (const std::string_view scaled : split_words(shortcut->scaled))
    assign_setting(scaled, fmt::format("{:.15g}", number.value_or(0) * shortcut->factor), place, settings_);
}

void RunCard::copy(std::string_view name, const RunCard& other, std::string_view place) {
  const generator::SettingRow* row = generator::find_setting(name);
  if (row == nullptr) throw InputError("{}: the shortcut {} has no default", place, name);
  if (const std::optional<std::string> value = format_value(*row, other.settings_)) {
    set(name, *value, place);
  } else if (const auto* refused = std::get_if<generator::Refused>(&row->treatment)) {
    set(name, refused->neutral.empty() ? "''" : refused->neutral, place);
  } else if (std::holds_alternative<generator::BothBeams>(row->treatment)) {
    for (const int beam : {1, 2}) copy(fmt::format("{}{}", name, beam), other, place);
  }
}

bool RunCard::follows_both_beams(std::string_view name) const {
  const std::string_view stem = name.substr(0, name.size() - 1);
  const auto both = settings_.given.find(stem);
  const auto own = settings_.given.find(name);
  return both != settings_.given.end() && own != settings_.given.end() &&
         both->second.value == own->second.value &&
         std::holds_alternative<generator::BothBeams>(generator::find_setting(stem)->treatment) &&
         has_run_entry(text_, stem) && !has_run_entry(text_, name);
}

void RunCard::write_changes(const generator::Settings& before) {
  for (const generator::SettingSection& section : generator::setting_sections()) {
    for (const generator::SettingRow& row : section.rows) {
      const auto now = settings_.given.find(row.name);
      const auto then = before.given.find(row.name);
      const bool is_assigned = now != settings_.given.end() &&
                               (then == before.given.end() || then->second.value != now->second.value);
      if (const std::optional<std::string> value = format_value(row, settings_)) {
        if ((is_assigned || value != format_value(row, before)) && !follows_both_beams(row.name))
          text_ = with_run_entry(text_, row.name, *value);
      } else if (is_assigned && (!std::holds_alternative<generator::BothBeams>(row.treatment) ||
                                 has_run_entry(text_, row.name))) {
        text_ = with_run_entry(text_, row.name, now->second.value);
      }
    }
  }
}

}  // namespace ampforge::script
