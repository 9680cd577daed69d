#include "pwa/config/configuration.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::pwa {
namespace {

Configuration parse_results(std::string_view text, const std::string& file) {
  const std::vector<std::string_view> lines = split_lines(text);
  const auto after = [&](std::string_view heading) -> std::size_t {
    const auto found = std::ranges::find(lines, heading, trim);
    if (lines.end() - found < 2)
      throw InputError("{} is cut short: nothing follows a line '{}'", file, heading);
    return found - lines.begin() + 1;
  };
  const std::size_t start = after(results_configuration_heading);
  Configuration result = parse_configuration({lines[start].begin(), text.end()}, file, start + 1);

  std::map<std::string_view, double> fitted;
  for (std::size_t i = after(results_parameter_heading) + 1; i < start; ++i) {
    const std::vector<std::string_view> words = split_words(lines[i]);
    if (words.size() != 2) continue;
    if (const std::optional<double> value = parse_number(words[1])) fitted.emplace(words[0], *value);
  }
  for (Variable& variable : result.variables) {
    const auto value = fitted.find(variable.name);
    if (value == fitted.end()) throw InputError("{} lists no fitted value of {}", file, variable.name);
    variable.value = value->second;
  }
  return result;
}

}  // namespace

std::optional<std::size_t> Configuration::variable_of(const std::string& word) const {
  if (!word.starts_with('[')) return std::nullopt;
  return parameters.at(word.substr(1, word.size() - 2));
}

const Reaction& Configuration::reaction(const std::string& name) const {
  if (name.empty() && reactions.size() == 1) return reactions.front();
  std::string names;
  for (const Reaction& known : reactions) {
    if (known.name == name) return known;
    names += " " + known.name;
  }
  throw InputError("{} has the reaction{}{}; choose with --reaction", file, reactions.size() == 1 ? "" : "s",
                   names);
}

std::vector<double> Configuration::starting_values() const {
  std::vector<double> values(variables.size());
  std::ranges::transform(variables, values.begin(), &Variable::value);
  return values;
}

Configuration read_configuration(const std::filesystem::path& path) {
  const std::string text = read_text(path);
  return text.starts_with(results_banner) ? parse_results(text, path) : parse_configuration(text, path);
}

}  // namespace ampforge::pwa
