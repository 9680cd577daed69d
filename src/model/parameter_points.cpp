#include "model/parameter_points.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ampforge::model {
namespace {

/// Relative difference that rounding can cause between two forms of one formula.
constexpr double rounding = 1e-13;

bool agree(Number a, Number b) { return std::abs(a - b) <= rounding * std::abs(a); }

/// Zeroes a part that is only the rounding noise of the other.
Number without_noise(Number z) {
  const auto clean = [&](double part) { return std::abs(part) <= 1e-15 * std::abs(z) ? 0 : part; };
  return {clean(z.real()), clean(z.imag())};
}

double snap_to_integer(double x) { return agree(x, std::round(x)) ? std::round(x) : x; }

/// Near enough to the card to stay physical, and free of coincidences.
double generic_value(const std::vector<Input>& inputs, const Input& input) {
  if (input.source == no_source) return input.value;
  const double shift = 0.01 * (2 + std::sin(1.0 + input.source));
  const double value = inputs[input.source].value;
  return input.sign * (value == 0 ? shift : value * (1 - shift));
}

double value_at(std::size_t point, const std::vector<Input>& inputs, const Input& input) {
  if (point == ParameterPoints::generic) return generic_value(inputs, input);
  if (point != ParameterPoints::restriction) return input.value;
  return std::isnormal(input.restriction_value) ? input.restriction_value : generic_value(inputs, input);
}

/// Evaluates a parameter, unless a scope already has it, and tells whether that was possible.
bool derive(const UfoParameter& parameter, std::span<Scope> scopes) {
  try {
    const Expression formula = parse_formula(parameter.formula);
    for (Scope& scope : scopes) {
      const Number value = evaluate(formula, scope);
      scope.values.try_emplace(parameter.name, parameter.is_real ? value.real() : value);
    }
    return true;
  } catch (const InputError& error) {
    const std::string_view cause = error.what();
    const std::string fault = cause.starts_with("parameter ")
                                  ? error.what()
                                  : fmt::format("parameter {}: {}", parameter.name, cause);
    for (Scope& scope : scopes) scope.faults[parameter.name] = fault;
    return false;
  }
}

/// Evaluates the internal parameters in their order. One that needs a later one waits for another pass.
void derive(const Ufo& ufo, std::span<Scope> scopes) {
  constexpr int max_passes = 16;
  std::vector<const UfoParameter*> waiting;
  for (const UfoParameter& parameter : ufo.parameters) {
    if (!parameter.key) waiting.push_back(&parameter);
  }
  for (int pass = 0; pass < max_passes; ++pass) {
    if (std::erase_if(waiting, [&](const UfoParameter* parameter) { return derive(*parameter, scopes); }) ==
        0)
      return;
  }
}

}  // namespace

Scope card_scope(const Ufo& ufo, const std::vector<Input>& inputs) {
  Scope scope{&ufo.functions};
  for (const Input& input : inputs) scope.values[ufo.parameters[input.parameter].name] = input.value;
  derive(ufo, {&scope, 1});
  return scope;
}

ParameterPoints::ParameterPoints(const Ufo& ufo, const std::vector<Input>& inputs) {
  for (std::size_t point = 0; point < point_count; ++point) {
    scopes_[point].functions = &ufo.functions;
    for (const Input& input : inputs) {
      scopes_[point].values[ufo.parameters[input.parameter].name] = value_at(point, inputs, input);
    }
  }
  derive(ufo, std::span(scopes_).first(1));

  // The UFO format reserves the names aS and G, but a model without QCD may use G for something else.
  constexpr double four_pi = 4 * std::numbers::pi;
  if (const std::optional<Number> alpha_s = find("aS")) {
    strong_coupling_ = std::sqrt(four_pi * alpha_s->real());
    const bool has_g = agree(strong_coupling_, find("G").value_or(-1));
    for (const Point point : {card_unit_strong, card_double_strong, generic}) {
      const double g = point == card_double_strong ? 2 : 1;
      scopes_[point].values["aS"] = g * g / four_pi;
      if (has_g) scopes_[point].values["G"] = g;
    }
  }
  derive(ufo, std::span(scopes_).subspan(1));
}

ParameterPoints::Values ParameterPoints::values(const Expression& formula) const {
  Values result;
  std::ranges::transform(scopes_, result.begin(),
                         [&](const Scope& scope) { return evaluate(formula, scope); });
  return result;
}

std::optional<Number> ParameterPoints::find(const std::string& name) const {
  const auto found = scopes_[card].values.find(name);
  return found == scopes_[card].values.end() ? std::nullopt : std::optional(found->second);
}

Coupling ParameterPoints::coupling(const std::string& name, const Values& values) const {
  if (!std::isfinite(std::abs(values[card]))) throw InputError("it is not finite with these parameters");
  const Number factor = values[card_unit_strong];
  const double power = std::round(std::log2(std::abs(values[card_double_strong] / factor)));
  if (!std::isfinite(power) || !agree(values[card_double_strong], factor * std::exp2(power)) ||
      !agree(values[card], factor * std::pow(strong_coupling_, power))) {
    return {name, without_noise(values[card]), std::nullopt, false};
  }
  Coupling result{name, without_noise(factor), static_cast<int>(power), agree(factor, values[generic])};
  if (result.is_number) {
    result.factor = {snap_to_integer(result.factor.real()), snap_to_integer(result.factor.imag())};
  }
  return result;
}

int EqualValues::intern(const ParameterPoints::Values& values) { return intern(values, count_++); }

int EqualValues::intern(const ParameterPoints::Values& values, int index) {
  const double size = std::abs(values[ParameterPoints::generic]);
  if (!std::isfinite(size)) return index;
  const auto end = by_size_.upper_bound(size * (1 + rounding));
  for (auto known = by_size_.lower_bound(size * (1 - rounding)); known != end; ++known) {
    if (std::ranges::equal(values, known->second.first, agree)) return known->second.second;
  }
  by_size_.emplace(size, std::pair(values, index));
  return index;
}

}  // namespace ampforge::model
