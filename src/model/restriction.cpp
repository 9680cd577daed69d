#include <cmath>
#include <map>

#include "core/text.hpp"
#include "model/parameter_points.hpp"
#include "model/particle_names.hpp"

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
    input.value = value.value_or(1);
    if (entry.scale > 0) input.scale = entry.scale;
    if (!value) input.open = "auto";
  }
}

/// Fixes zeros and ones, and ties together the entries of one block that are equal or opposite, widths
/// excepted.
void fix_and_tie(const Ufo& ufo, std::vector<Input>& inputs) {
  std::map<std::pair<std::string, double>, int> first_with_size;
  for (Input& input : inputs) {
    if (!input.open.empty() || input.source != &input - inputs.data()) continue;
    if (ufo.parameters[input.parameter].is_added) continue;
    const bool has_unit = input.key.block == "mass" || input.key.block == "decay";
    if (input.value == 1 && has_unit) continue;
    if (input.value == 0 || input.value == 1) {
      input.source = no_source;
    } else if (input.value == free_zero || input.value == free_one) {
      input.value = std::round(input.value);
    } else if (input.key.block != "decay") {
      input.source =
          first_with_size.try_emplace({input.key.block, std::abs(input.value)}, input.source).first->second;
      input.sign = input.value / inputs[input.source].value;
    }
  }
  for (Input& input : inputs) {
    if (input.source == no_source) continue;
    const Input& source = inputs[input.source];
    if (&source != &input && source.key == input.key)
      std::tie(input.source, input.sign) = std::pair(source.source, source.sign);
  }
}

/// MadGraph writes defaults into the card with seven digits, and computes with what it wrote.
void round_as_written(std::vector<Input>& inputs) {
  for (Input& input : inputs)
    input.value = parse_number(fmt::format("{:.6e}", input.value)).value_or(input.value);
}

}  // namespace

std::vector<Input> restricted_inputs(const Ufo& ufo, const ModelFiles& files,
                                     const std::string& restriction) {
  std::vector<Input> inputs;
  std::map<CardKey, int> first_with_key;
  for (int index = 0; const UfoParameter& parameter : ufo.parameters) {
    if (parameter.key) {
      const int source = first_with_key.try_emplace(*parameter.key, inputs.size()).first->second;
      inputs.push_back({index, *parameter.key, parameter.default_value, source});
      inputs.back().scale = parameter.scale;
    }
    ++index;
  }
  if (restriction != "full") {
    const std::string file = "restrict_" + restriction + ".dat";
    read_values(inputs, parse_card(files.read(file), files.place(file)));
    fix_and_tie(ufo, inputs);
  }
  for (Input& input : inputs) input.restriction_value = input.value;
  round_as_written(inputs);
  return inputs;
}

RestrictedModel read_restricted_model(std::string_view name, const ModelOptions& options) {
  RestrictedModel model{.choice = find_model(name), .options = options};
  const auto& [files, restriction, add_ons] = model.choice;
  model.name = model.choice.name();
  model.ufo = read_ufo(files);
  for (const ModelFiles& add_on : add_ons) add_model(model.ufo, add_on);
  if (!options.keeps_particle_names) apply_standard_names(model.ufo.particles);
  model.inputs = restricted_inputs(model.ufo, files, restriction);
  if (options.complex_mass_scheme) {
    use_complex_masses(model.ufo, card_scope(model.ufo, model.inputs));
    model.inputs = restricted_inputs(model.ufo, files, restriction);
  }
  const std::string file = "param_" + restriction + ".dat";
  model.defaults = files.has(file) ? inputs_from_card(model, parse_card(files.read(file), files.place(file)))
                                   : model.inputs;
  round_as_written(model.defaults);
  return model;
}

void update_tied(std::vector<Input>& inputs) {
  for (Input& input : inputs) {
    if (input.source != no_source) input.value = input.sign * inputs[input.source].value;
  }
}

std::string describe(const Ufo& ufo, const Input& input) {
  return fmt::format("{} ({})", to_string(input.key), ufo.parameters[input.parameter].name);
}

void Input::assign(std::string_view text) {
  const std::string lower = lowercase(text);
  const bool is_width = key.block == "decay";
  if (const std::optional<double> number = parse_number(text)) {
    if (is_width && *number < 0) throw InputError("{} is negative, which a width cannot be", to_string(key));
    value = *number;
    open.clear();
  } else if (lower.starts_with("scan") && lower.find(':') != std::string::npos) {
    open = text;
  } else if (!lower.starts_with("auto")) {
    throw InputError("expected a code and a number in block {}, but '{:.60}' is no number", key.block, text);
  } else if (!is_width) {
    throw InputError("only a width can be automatic; give {} a number", to_string(key));
  } else if (lower != "auto") {
    throw InputError("widths are computed at leading order alone; write 'auto' or a number for '{:.60}'",
                     text);
  } else {
    open = lower;
    if (value == 0) value = 1;  // So that the particle is provisionally unstable.
  }
}

}  // namespace ampforge::model
