#include <cmath>
#include <limits>
#include <map>

#include "core/text.hpp"
#include "model/inputs.hpp"

namespace ampforge::model {
namespace {

/// A restriction card writes these for a parameter that stays free, with the default 0 or 1.
constexpr double free_zero = 0.000001e-99;
constexpr double free_one = 9.999999e-1;

void read_values(std::vector<Input>& inputs, const Card& card) {
  std::map<CardKey, const CardEntry*> entries;
  for (const CardEntry& entry : card.entries) entries[entry.key] = &entry;
  for (Input& input : inputs) {
    const auto found = entries.find(input.key);
    if (found == entries.end()) continue;
    const CardEntry& entry = *found->second;
    const std::optional<double> value = parse_number(entry.value);
    if (!value && !lowercase(entry.value).starts_with("auto")) {
      throw InputError("{}: '{}' is no number", card.where(entry), entry.value);
    }
    input.value = value.value_or(std::numeric_limits<double>::quiet_NaN());
  }
}

/// Fixes zeros and ones, and ties together the entries of one block that are equal or opposite, widths
/// excepted.
void fix_and_tie(std::vector<Input>& inputs) {
  std::map<std::pair<std::string, double>, int> first_with_size;
  for (Input& input : inputs) {
    if (input.value == 0 || input.value == 1) {
      input.source = no_source;
    } else if (input.value == free_zero || input.value == free_one) {
      input.value = std::round(input.value);
    } else if (input.key.block != "decay" && !std::isnan(input.value)) {
      input.source =
          first_with_size.try_emplace({input.key.block, std::abs(input.value)}, input.source).first->second;
      input.sign = input.value / inputs[input.source].value;
    }
  }
}

}  // namespace

std::vector<Input> restricted_inputs(const Ufo& ufo, const ModelFiles& files,
                                     const std::string& restriction) {
  std::vector<Input> inputs;
  for (int index = 0; const UfoParameter& parameter : ufo.parameters) {
    if (parameter.key) {
      inputs.push_back({index, *parameter.key, parameter.default_value, static_cast<int>(inputs.size())});
    }
    ++index;
  }
  if (restriction != "full") {
    const std::string file = "restrict_" + restriction + ".dat";
    read_values(inputs, parse_card(files.read(file), files.place(file)));
    fix_and_tie(inputs);
  }
  for (Input& input : inputs) input.restriction_value = input.value;
  return inputs;
}

std::vector<Input> default_inputs(const Ufo& ufo, const ModelChoice& choice) {
  const ModelFiles& files = choice.files;
  const std::string file = "param_" + choice.restriction + ".dat";
  if (files.has(file)) return inputs_from_card(ufo, choice, parse_card(files.read(file), files.place(file)));
  std::vector<Input> inputs = restricted_inputs(ufo, files, choice.restriction);
  for (const Input& input : inputs) {
    if (!std::isnan(input.value)) continue;
    throw InputError("model {} leaves {} automatic, which is not supported; give a param card with its value",
                     files.name, to_string(input.key));
  }
  return inputs;
}

}  // namespace ampforge::model
