#include "generator/setting_value.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <concepts>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::generator {
namespace {

std::string_view unquoted(std::string_view text) {
  text = trim(text);
  const bool quoted = text.size() >= 2 && text.front() == text.back() && (text[0] == '\'' || text[0] == '"');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

std::optional<bool> parse_truth(std::string_view text) {
  const std::string word = lowercase(unquoted(text));
  if (word == "true" || word == ".true." || word == "t" || word == "1" || word == "on") return true;
  if (word == "false" || word == ".false." || word == "f" || word == "0" || word == "off") return false;
  return std::nullopt;
}

void read(std::string_view text, const SettingRow& /*row*/, bool& value) {
  const std::optional<bool> truth = parse_truth(text);
  if (!truth) throw InputError("'{}' is neither True nor False", text);
  value = *truth;
}

void check_range(double value, double lowest, double highest) {
  if (value < lowest) throw InputError("{} is below the least value that is supported, {}", value, lowest);
  if (value > highest)
    throw InputError("{} is above the greatest value that is supported, {}", value, highest);
}

/// Also takes 10k, 2M and products such as 2*91.2/3.
std::optional<double> parse_product(std::string_view text) {
  double product = 1;
  for (char operation = '*';;) {
    const std::size_t end = text.find_first_of("*/");
    std::string_view word = trim(text.substr(0, end));
    const double unit = word.ends_with('k') ? 1e3 : word.ends_with('M') ? 1e6 : 1;
    if (unit != 1) word.remove_suffix(1);
    const double factor = parse_number(word).value_or(NAN) * unit;
    product = operation == '*' ? product * factor : product / factor;
    if (end == std::string_view::npos) return std::isfinite(product) ? std::optional(product) : std::nullopt;
    operation = text[end];
    text.remove_prefix(end + 1);
  }
}

void read(std::string_view text, const SettingRow& row, double& value) {
  const std::optional<double> number = parse_product(unquoted(text));
  if (!number)
    throw InputError("'{}' is no number; write one such as 20, 0.4 or 1.5e3, without a unit", text);
  check_range(*number, row.lowest, row.highest);
  value = *number;
}

template <std::signed_integral Whole>
void read(std::string_view text, const SettingRow& row, Whole& value) {
  const std::string_view word = unquoted(text);
  Whole whole = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), whole);
  if (error != std::errc{} || end != word.end()) {
    const double number = parse_product(word).value_or(NAN);
    if (number != std::floor(number)) throw InputError("'{}' is no whole number", text);
    const double largest = std::min(0x1p53, static_cast<double>(std::numeric_limits<Whole>::max()));
    check_range(number, std::max(row.lowest, -largest), largest);
    whole = static_cast<Whole>(number);
  }
  check_range(static_cast<double>(whole), row.lowest, row.highest);
  value = whole;
}

void read(std::string_view text, const SettingRow& row, std::string& value) {
  const bool keeps_case = row.name == "pdf_set" || row.name.starts_with("custom_");
  std::string word = keeps_case ? std::string(unquoted(text)) : lowercase(unquoted(text));
  // MadGraph's biased runs ask for `bias`, which also makes the mean weight the cross section.
  if (row.name == "event_norm" && word == "bias") word = "average";
  if (row.name == "event_norm" && word != "average" && word != "sum" && word != "unity") {
    throw InputError("'{}' is none of average, sum and unity", text);
  }
  if (word.find_first_of("'\r\n") != std::string::npos) throw InputError("it holds a quote or a line break");
  value = std::move(word);
}

/// The runs of characters between blanks and `marks`.
std::vector<std::string> words_between(std::string_view text, std::string_view marks) {
  std::string spaced(text);
  std::ranges::replace_if(
      spaced, [&](char c) { return marks.find(c) != std::string_view::npos; }, ' ');
  const std::vector<std::string_view> words = split_words(spaced);
  return {words.begin(), words.end()};
}

/// A list such as [1, 2] or 1 2.
void read(std::string_view text, const SettingRow& row, std::vector<int>& values) {
  std::vector<int> result;
  for (const std::string& word : words_between(unquoted(text), "[],")) read(word, row, result.emplace_back());
  values = std::move(result);
}

/// Options such as ['--mur=1,2', '--pdf=central'] or --mur=1,2 --pdf=central.
void read(std::string_view text, const SettingRow& /*row*/, std::vector<std::string>& values) {
  values.clear();
  for (std::string& word : words_between(text, "[]'\"")) {
    if (word == ",") continue;
    if (!values.empty() && !word.starts_with("--")) {
      values.back() += word;
      continue;
    }
    values.push_back(std::move(word));
  }
  for (std::string& value : values) value.erase(value.find_last_not_of(',') + 1);
}

/// A dictionary such as {'power': 4, 'target': 1000}.
void read(std::string_view text, const SettingRow& row, std::map<std::string, double>& values) {
  const std::vector<std::string> words = words_between(text, "{}'\",:=");
  if (words.size() % 2 != 0) throw InputError("'{}' is no list such as {{'name': 4}}", text);
  values.clear();
  for (std::size_t i = 0; i < words.size(); i += 2) read(words[i + 1], row, values[lowercase(words[i])]);
}

int read_pdg_code(std::string_view text) {
  int code = 0;
  read(text, {}, code);
  if (code <= 0) throw InputError("give the positive PDG code for {}; it covers the antiparticle too", code);
  if (code <= 5 || code == 11 || code == 13 || code == 15 || code == 21 || code == 22) {
    throw InputError("PDG code {} has cuts of its own; use those for jets, b quarks, leptons or photons",
                     code);
  }
  return code;
}

/// A dictionary such as {6: 100, '25': 50}.
template <class Value>
void read(std::string_view text, const SettingRow& row, std::map<int, Value>& values) {
  std::string_view rest = unquoted(text);
  if (rest.starts_with('{') && rest.ends_with('}')) rest = trim(rest.substr(1, rest.size() - 2));
  std::map<int, Value> result;
  while (!rest.empty()) {
    const std::string_view entry = rest.substr(0, rest.find(','));
    rest = trim(rest.substr(std::min(rest.size(), entry.size() + 1)));
    const std::size_t colon = entry.find(':');
    if (colon == std::string_view::npos) throw InputError("'{}' is no list such as {{6: 100, 25: 50}}", text);
    const std::string_view key = unquoted(entry.substr(0, colon));
    const int code = std::same_as<Value, bool> && lowercase(key) == "default" ? 0 : read_pdg_code(key);
    if (result.contains(code)) throw InputError("'{}' names {} twice", text, key);
    read(trim(entry.substr(colon + 1)), row, result[code]);
  }
  values = std::move(result);
}

std::string written(bool value) { return value ? "True" : "False"; }

std::string written(const std::string& value) {
  return value.empty() || value.find_first_of("!#\" \t") != std::string::npos ? "'" + value + "'" : value;
}

std::string written(const std::vector<int>& values) { return fmt::format("[{}]", fmt::join(values, ", ")); }

std::string written(const std::vector<std::string>& values) {
  return fmt::format("['{}']", fmt::join(values, "', '"));
}

std::string written(const std::map<std::string, double>& values) {
  std::vector<std::string> entries;
  for (const auto& [name, value] : values) entries.push_back(fmt::format("'{}': {}", name, value));
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

template <class Number>
std::string written(Number value) {
  return fmt::format("{}", value);
}

template <class Value>
std::string written(const std::map<int, Value>& values) {
  std::string text;
  for (const auto& [code, value] : values) {
    text += fmt::format("{}{}: {}", text.empty() ? "" : ", ", code == 0 ? "'default'" : written(code),
                        written(value));
  }
  return "{" + text + "}";
}

/// The letters and digits of a word or list.
std::string bare(std::string_view text) {
  std::string result = lowercase(text);
  std::erase_if(result,
                [](char c) { return std::string_view("[]'\" \t,").find(c) != std::string_view::npos; });
  return result;
}

}  // namespace

void parse_value(const SettingRow& row, std::string_view text, Settings& settings) {
  std::visit(
      [&]<class Member>(const Member& member) {
        if constexpr (std::is_member_pointer_v<Member>) read(text, row, settings.*member);
      },
      row.treatment);
}

std::optional<std::string> format_value(const SettingRow& row, const Settings& settings) {
  return std::visit(
      [&]<class Member>(const Member& member) -> std::optional<std::string> {
        if constexpr (std::is_member_pointer_v<Member>) return written(settings.*member);
        return std::nullopt;
      },
      row.treatment);
}

bool are_equivalent(const SettingRow& row, std::string_view first, std::string_view second) {
  if (const auto* refused = std::get_if<Refused>(&row.treatment)) {
    return is_neutral(*refused, first) == is_neutral(*refused, second);
  }
  const SettingRow& stored =
      std::holds_alternative<BothBeams>(row.treatment) ? *find_setting(std::string(row.name) + "1") : row;
  const auto normalised = [&](std::string_view text) {
    Settings settings;
    parse_value(stored, text, settings);
    return format_value(stored, settings);
  };
  return normalised(first) == normalised(second);
}

bool is_neutral(const Refused& refused, std::string_view text) {
  if (const std::optional<double> neutral = parse_number(refused.neutral))
    return parse_number(unquoted(text)) == neutral;
  if (const std::optional<bool> neutral = parse_truth(refused.neutral)) return parse_truth(text) == neutral;
  return bare(text) == bare(refused.neutral);
}

}  // namespace ampforge::generator
