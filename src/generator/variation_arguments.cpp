#include "generator/variation_arguments.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::generator {
namespace {

std::vector<std::string> comma_list(std::string text) {
  std::ranges::replace(text, ',', ' ');
  const std::vector<std::string_view> words = split_words(text);
  return {words.begin(), words.end()};
}

double variation_number(const std::string& key, const std::string& word) {
  const double value = parse_number(word).value_or(NAN);
  const bool is_whole = value == std::floor(value);
  if (key == "dyn" && !(is_whole && value >= -1 && value <= 4 && value != 0))
    throw InputError("--dyn takes -1, 1, 2, 3 and 4, not '{}'", word);
  if (key == "start_id" && !(is_whole && value >= 0 && value < 1e9))
    throw InputError("--start_id takes a whole number, not '{}'", word);
  if (key != "dyn" && key != "start_id" && !(value >= 1e-3 && value <= 1e3))
    throw InputError("--{} takes factors from 0.001 to 1000, not '{}'", key, word);
  return value;
}

/// A repeated option adds to its list.
void take_variation_option(const std::string& key, const std::string& text, bool is_first,
                           VariationArguments& result) {
  const std::vector<std::string> words = comma_list(text);
  if (words.empty()) throw InputError("write --{}=VALUE", key);
  if (const auto found = result.values.find(key); found != result.values.end()) {
    if (is_first) found->second.clear();
    for (const std::string& word : words) found->second.push_back(variation_number(key, word));
  } else if (key == "pdf") {
    if (is_first) result.pdf.clear();
    result.pdf.insert(result.pdf.end(), words.begin(), words.end());
  } else if (key == "together") {
    if (is_first) result.together.clear();
    for (const std::string& name : result.together.emplace_back(comma_list(lowercase(text)))) {
      if (name != "pdf" && !result.values.contains(name))
        throw InputError("--together takes mur, muf, alps, dyn and pdf, not '{}'", name);
    }
  } else if (key == "start_id") {
    result.start_id = static_cast<int>(variation_number(key, text));
  } else if (key == "weight_format" || key == "weight_info") {
    static_cast<void>(
        fill_weight_pattern(text, {{"mur", 1}, {"muf", 1}, {"alps", 1}, {"dyn", 1}, {"pdf", 1}, {"id", 1}}));
    (key == "weight_format" ? result.weight_format : result.weight_info) = text;
  } else if (key != "remove_wgts" && key != "keep_wgts" && key != "lhapdf_config") {
    // Those three concern earlier weights and MadGraph's installation.
    throw InputError(
        "--{} is not supported; there are --mur, --muf, --alps, --dyn, --pdf, --together, --start_id, "
        "--weight_format and --weight_info",
        key);
  }
}

}  // namespace

VariationArguments variation_arguments(const Settings& settings) {
  const std::string& program = settings.systematics_program;
  if (program != "systematics" && program != "auto")
    throw InputError("systematics_program = {} is not supported; set it to systematics or none", program);
  VariationArguments result;
  std::set<std::string> seen;
  try {
    for (const std::string& argument : settings.systematics_arguments) {
      const std::size_t equals = std::min(argument.find('='), argument.size());
      std::string key = lowercase(argument.substr(0, equals));
      std::erase(key, '-');
      take_variation_option(key, argument.substr(std::min(equals + 1, argument.size())),
                            seen.insert(key).second, result);
    }
  } catch (const InputError& error) {
    throw InputError("systematics_arguments: {}", error.what());
  }
  return result;
}

std::string as_float(double value) {
  return fmt::format("{}{}", value, value == std::floor(value) ? ".0" : "");
}

std::string fill_weight_pattern(std::string_view pattern, const std::map<std::string, double>& values) {
  std::string text;
  for (std::string_view rest = pattern; !rest.empty();) {
    if (!rest.starts_with("%(")) {
      text += rest[0];
      rest.remove_prefix(1);
      continue;
    }
    const std::size_t close = rest.find(')');
    const std::size_t last = rest.find_first_of("sdifg", close);
    const std::string name(rest.substr(2, close - 2));
    const std::string_view digits =
        last == std::string_view::npos ? "?" : rest.substr(close + 1, last - close - 1);
    const bool has_precision = digits.size() == 2 && digits[0] == '.' && digits[1] >= '0' && digits[1] <= '9';
    if ((!digits.empty() && !has_precision) || (!values.contains(name) && name != "s" && name != "n"))
      throw InputError("'{}' is no pattern such as MUR%(mur).1f_MUF%(muf).1f_PDF%(pdf)i", pattern);
    const int precision = has_precision ? digits[1] - '0' : 6;
    const char kind = rest[last];
    rest.remove_prefix(last + 1);
    if (!values.contains(name)) {
      text += name == "s" ? ' ' : '\n';
      continue;
    }
    const double value = values.at(name);
    const bool is_factor = name == "mur" || name == "muf" || name == "alps";
    text += kind == 'f'                ? fmt::format("{:.{}f}", value, precision)
            : kind == 'g'              ? fmt::format("{:.{}g}", value, precision)
            : kind == 's' && is_factor ? as_float(value)
                                       : std::to_string(static_cast<std::int64_t>(value));
  }
  return text;
}

}  // namespace ampforge::generator
