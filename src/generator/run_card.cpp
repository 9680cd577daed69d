#include "generator/run_card.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "generator/setting_table.hpp"
#include "generator/setting_value.hpp"

namespace ampforge::generator {
namespace {

/// Names with one meaning share a line.
std::string inert_table(const SettingSection& section) {
  std::string text = "| Names | Subject |\n|---|---|\n";
  for (std::size_t i = 0; i < section.rows.size(); ++i) {
    const SettingRow& row = section.rows[i];
    const bool first = i == 0 || section.rows[i - 1].meaning != row.meaning;
    const bool last = i + 1 == section.rows.size() || section.rows[i + 1].meaning != row.meaning;
    text += fmt::format("{} `{}`", first ? "|" : ",", row.name);
    if (last) text += fmt::format(" | {} |\n", row.meaning);
  }
  return text;
}

std::string refused_table(const SettingSection& section) {
  std::string text = "| Name | Accepted value | Other values ask for |\n|---|---|---|\n";
  for (const SettingRow& row : section.rows) {
    const auto& refused = std::get<Refused>(row.treatment);
    text += fmt::format("| `{}` | {} | {} |\n", row.name, refused.neutral.empty() ? "empty" : refused.neutral,
                        row.meaning);
  }
  return text;
}

std::string honoured_table(const SettingSection& section) {
  const Settings defaults;
  std::string text = "| Name | Default | Meaning |\n|---|---|---|\n";
  for (const SettingRow& row : section.rows) {
    text +=
        fmt::format("| `{}` | {} | {} |\n", row.name, format_value(row, defaults).value_or(""), row.meaning);
  }
  return text;
}

}  // namespace

std::string_view without_comment(std::string_view line) {
  bool quoted = false;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (line[i] == '\'') quoted = !quoted;
    if (!quoted && (line[i] == '!' || line[i] == '#')) return line.substr(0, i);
  }
  return line;
}

void read_run_card(const std::filesystem::path& path, Settings& settings) {
  parse_run_card(read_text(path), path.string(), settings);
}

void parse_run_card(std::string_view text, std::string_view source, Settings& settings) {
  Settings card;
  int number = 0;
  for (const std::string_view whole_line : split_lines(text)) {
    ++number;
    const std::string_view line = trim(without_comment(whole_line));
    if (line.empty()) continue;
    const std::string place = fmt::format("{}:{}", source, number);
    const std::size_t equals = line.rfind('=');
    const std::string_view value = trim(line.substr(0, equals));
    const std::string name = equals == std::string_view::npos ? "" : lowercase(trim(line.substr(equals + 1)));
    if (name.empty() || (find_setting(name) == nullptr && find_setting(lowercase(value)) != nullptr)) {
      throw InputError("{}: a run card's lines read VALUE = NAME, such as '30 = ptj', not '{:.60}'", place,
                       line);
    }
    // A trial on its own reports faults in the order of the lines.
    Settings trial;
    assign_setting(name, value, place, trial);
    const auto earlier = card.given.find(name);
    if (earlier != card.given.end() && !are_equivalent(*find_setting(name), earlier->second.value, value)) {
      throw InputError("{}: {} already has another value at {}; keep one", place, name,
                       earlier->second.place);
    }
    card.given[name] = {std::string(value), place};
  }
  if (card.given.empty()) throw InputError("{} holds no settings; give a MadGraph run card", source);
  // The table's order, not the card's, decides between names that overlap.
  for (const SettingSection& section : setting_sections()) {
    for (const SettingRow& row : section.rows) {
      const auto line = card.given.find(row.name);
      if (line != card.given.end())
        assign_setting(row.name, line->second.value, line->second.place, settings);
    }
  }
}

std::string format_run_card(const Settings& settings, bool with_meanings) {
  std::string card;
  for (const SettingSection& section : setting_sections()) {
    std::string lines;
    for (const SettingRow& row : section.rows) {
      const std::optional<std::string> value = format_value(row, settings);
      if (!value) continue;
      const std::string line = fmt::format("  {} = {}", *value, row.name);
      lines += with_meanings ? fmt::format("{:<32} ! {}\n", line, row.meaning) : line + "\n";
    }
    if (!lines.empty()) card += fmt::format("# {}\n{}", section.title, lines);
  }
  return card;
}

std::string format_settings_reference() {
  std::string text;
  for (const SettingSection& section : setting_sections()) {
    const auto& treatment = section.rows.front().treatment;
    text += fmt::format("\n## {}\n\n{}", section.title,
                        std::holds_alternative<Inert>(treatment)     ? inert_table(section)
                        : std::holds_alternative<Refused>(treatment) ? refused_table(section)
                                                                     : honoured_table(section));
  }
  return text;
}

}  // namespace ampforge::generator
