#include "model/formula_compiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "model/expression.hpp"
#include "model/formula_steps.hpp"
#include "model/running_series.hpp"

// Expressions are trees, and `max_compiled_depth` bounds the parameters and functions put into them.
// NOLINTBEGIN(misc-no-recursion)
namespace ampforge::model {
namespace {

constexpr int max_compiled_depth = 2 * max_nesting;
constexpr int max_compiled_nodes = 200'000;
constexpr int max_library_calls = 1000;

/// The scale at which a model with running parameters takes them.
bool is_running_scale(const UfoParameter& parameter) { return parameter.key == CardKey{"loop", {2}}; }

}  // namespace

class FormulaCompiler::Compilation {
 public:
  explicit Compilation(FormulaCompiler& compiler) : compiler_(compiler), ufo_(compiler.ufo_) {}

  int finish(const Expression& expression) && {
    const int last = value(expression);
    if (last != std::ssize(steps_) - 1) static_cast<void>(apply("complex", {last}));
    std::string shape;
    for (const FormulaStep& step : steps_) {
      shape += key(step);
      formula_.reads_momenta |= step.kind == Step::dot;
      formula_.reads_alpha_s |= step.kind == Step::alpha_s;
      formula_.reads_scale |= step.kind == Step::scale;
    }
    formula_.shape = compiler_.shapes_.try_emplace(shape, compiler_.shapes_.size()).first->second;
    formula_.steps = std::make_shared<const std::vector<FormulaStep>>(std::move(steps_));
    const auto [known, is_new] =
        compiler_.known_.try_emplace({formula_.shape, identities_}, compiler_.formulae_.size());
    if (is_new) compiler_.formulae_.push_back(std::move(formula_));
    return known->second;
  }

 private:
  using Step = FormulaStep::Kind;
  using Node = Expression::Kind;

  static std::string key(const FormulaStep& step) {
    return fmt::format("{} {} {} {} {};", static_cast<int>(step.kind), fmt::join(step.operands, " "),
                       step.name, step.number.real(), step.number.imag());
  }

  int add(FormulaStep step) {
    const auto [known, is_new] = by_key_.try_emplace(key(step), steps_.size());
    if (is_new) steps_.push_back(std::move(step));
    return known->second;
  }

  int number(Number value) { return add({.kind = Step::literal, .number = value}); }

  int apply(const std::string& function, const std::vector<int>& operands) {
    if (!is_traceable(function, operands.size())) {
      throw InputError(
          "function_library.py has no function '{}' of {} arguments, and code in Fortran is not read",
          function, operands.size());
    }
    FormulaStep step{.kind = Step::function, .name = function};
    std::ranges::copy(operands, step.operands.begin());
    return add(std::move(step));
  }

  /// A `name` marks a constant that the run sets.
  int slot(Number value, int identity, std::string_view name = {}, double scale = 0) {
    const auto index = static_cast<int>(std::ranges::find(identities_, identity) - identities_.begin());
    if (index == std::ssize(identities_) || !name.empty()) {
      identities_.push_back(identity);
      formula_.constants.push_back(value);
    }
    return add({Step::constant,
                {name.empty() ? index : static_cast<int>(identities_.size()) - 1, -1, -1},
                std::string(name),
                scale});
  }

  int constant(const ParameterPoints::Values& values) {
    const Number value = values[ParameterPoints::card];
    if (!std::isfinite(std::abs(value))) throw InputError("it is not finite with these parameters");
    if (std::ranges::count(values, value) == std::ssize(values)) return number(value);
    const int step = slot(value, compiler_.constants_.intern(values));
    return value.imag() == 0 ? apply("re", {step}) : step;
  }

  int value(const Expression& node) {
    if (++depth_ > max_compiled_depth || ++nodes_ > max_compiled_nodes) {
      throw InputError("it is nested deeper than {} levels, or has more than {} parts", max_compiled_depth,
                       max_compiled_nodes);
    }
    const int step =
        compiler_.dependence(node).any() ? varying_value(node) : constant(compiler_.points_.values(node));
    --depth_;
    return step;
  }

  std::vector<int> values(std::span<const Expression> nodes) {
    std::vector<int> steps;
    for (const Expression& node : nodes) steps.push_back(value(node));
    return steps;
  }

  int varying_value(const Expression& node) {
    const std::vector<Expression>& operands = node.operands;
    switch (node.kind) {
      case Node::name: return named(node.text);
      case Node::attribute:
        return apply(node.text == "real" ? "re" : node.text == "imag" ? "im" : node.text, values(operands));
      case Node::call: return call(node);
      case Node::sum:
      case Node::product: return chain(node);
      case Node::power: return apply("pow", values(operands));
      case Node::logic: {
        int result = value(operands[0]);
        for (std::size_t i = 1; i < operands.size(); ++i)
          result = apply(node.text, {result, value(operands[i])});
        return node.text == "not" ? apply("not", {result}) : result;
      }
      case Node::conditional:
        if (compiler_.dependence(operands[1]).any()) return apply("if", values(operands));
        return value(operands[compiler_.points_.values(operands[1])[ParameterPoints::card] != 0.0 ? 0 : 2]);
      default: throw InputError("a string or list stands where a number must");
    }
  }

  /// The operands that do not vary are gathered into one constant.
  int chain(const Expression& node) {
    const bool is_sum = node.kind == Node::sum;
    Expression fixed{node.kind, is_sum ? "+" : "*", 0, {literal(is_sum ? 0 : 1)}};
    std::vector<std::size_t> rest;
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      if (compiler_.dependence(node.operands[i]).any()) {
        rest.push_back(i);
      } else {
        fixed.text += node.text[i];
        fixed.operands.push_back(node.operands[i]);
      }
    }
    int result = value(fixed);
    for (const std::size_t i : rest)
      result = apply(std::string(1, node.text[i]), {result, value(node.operands[i])});
    return result;
  }

  int call(const Expression& node) {
    const Expression& callee = node.operands[0];
    const auto arguments = std::span(node.operands).subspan(1);
    if (callee.text == dot_function) {
      const auto leg = [&](int i) { return static_cast<int>(arguments[i].number.real()) - 1; };
      return add({Step::dot, {std::min(leg(0), leg(1)), std::max(leg(0), leg(1)), -1}});
    }
    if (callee.kind == Node::attribute && !is_maths_module(callee.operands[0])) {
      return apply(callee.text == "conjugate" ? "complexconjugate" : "." + callee.text,
                   values(callee.operands));
    }
    const auto found = ufo_.functions.find(std::string(callee_name(node)));
    if (found == ufo_.functions.end()) return apply(callee.text, values(arguments));
    const std::vector<std::string>& names = found->second.arguments;
    if (names.size() != arguments.size()) {
      throw InputError("'{}' takes {} arguments, not {}", callee.text, names.size(), arguments.size());
    }
    std::vector<Expression> given;
    for (const Expression& argument : arguments) given.push_back(as_argument(argument));
    return value(rewritten(parse_formula(found->second.formula), [&](const Expression& part) {
      const auto name = std::ranges::find(names, part.text);
      return part.kind == Node::name && name != names.end() ? std::optional(given[name - names.begin()])
                                                            : std::nullopt;
    }));
  }

  /// A name for the step of an argument that varies, so that nested calls stay small.
  Expression as_argument(const Expression& argument) {
    if (!compiler_.dependence(argument).any()) return argument;
    const int step = value(argument);
    return variable(by_name_.try_emplace(fmt::format("#{}", step), step).first->first);
  }

  int named(const std::string& name) {
    if (name == "aS") return add({Step::alpha_s});
    if (name == propagator_width) return add({Step::width});
    if (const auto known = by_name_.find(name); known != by_name_.end()) return known->second;
    const int index = compiler_.varying().at(name).parameter;
    const UfoParameter& parameter = ufo_.parameters[index];
    int step = 0;
    if (is_running_scale(parameter)) {
      const int scale = add({Step::scale});
      step = apply("if", {scale, scale, constant(compiler_.points_.values(variable(name)))});
    } else {
      step = parameter.key ? running(index) : value(parse_formula(parameter.formula));
    }
    return by_name_[name] = parameter.is_real ? apply("re", {step}) : step;
  }

  int running(int parameter) {
    const RunningSeries series = running_series(ufo_, compiler_.inputs_, compiler_.points_, parameter);
    const auto [entry, is_new] = running_variables_.try_emplace(series.scale);
    auto& [x, y] = entry->second;
    if (is_new) {
      const auto coupling = [&](int alpha_s) {
        return apply("re",
                     {apply("sqrt", {apply("*", {number(4 * std::numbers::pi), apply("re", {alpha_s})})})});
      };
      const int g = coupling(named("aS"));
      const int g0 =
          coupling(slot(compiler_.points_.find("aS").value_or(0), -1, reference_alpha_s, series.scale));
      const int beta = apply("re", {slot(beta_zero(5), -1, beta_coefficient)});
      x = apply("/", {apply("-", {g0, g}), apply("*", {apply("*", {g0, g}), beta})});
      y = apply("/", {apply("re", {apply("log", {apply("/", {g0, g})})}), beta});
    }
    int result = number(0);
    for (std::size_t row = series.coefficients.size(); row-- > 0;) {
      int in_y = number(0);
      for (std::size_t term = series.coefficients[row].size(); term-- > 0;)
        in_y = apply("+", {apply("*", {in_y, y}), constant(series.coefficients[row][term])});
      result = apply("+", {apply("*", {result, x}), in_y});
    }
    return result;
  }

  FormulaCompiler& compiler_;
  const Ufo& ufo_;
  EventFormula formula_;
  std::vector<FormulaStep> steps_;
  std::vector<int> identities_;  ///< Of the constants, as functions of the card.
  std::map<std::string, int> by_key_;
  std::map<std::string, int> by_name_;
  std::map<double, std::pair<int, int>> running_variables_;  ///< By scale.
  int depth_ = 0;
  int nodes_ = 0;
};

void FormulaCompiler::add_dependence(const Expression& node, Dependence& found, int& calls_left) const {
  if (node.kind == Expression::Kind::name) {
    found.momenta |= node.text == dot_function || node.text.starts_with('#');
    if (const auto entry = varying_.find(node.text); entry != varying_.end()) {
      found.alpha_s |= entry->second.dependence.alpha_s;
      found.running |= entry->second.dependence.running;
    }
  }
  if (const auto function = ufo_.functions.find(std::string(callee_name(node)));
      function != ufo_.functions.end()) {
    // Its formula may use parameters beside its arguments.
    if (--calls_left >= 0) add_dependence(parse_formula(function->second.formula), found, calls_left);
  }
  for (const Expression& operand : node.operands) add_dependence(operand, found, calls_left);
}

FormulaCompiler::Dependence FormulaCompiler::dependence(const Expression& node) {
  varying();
  Dependence found;
  int calls_left = max_library_calls;
  add_dependence(node, found, calls_left);
  return found;
}

const std::map<std::string, FormulaCompiler::Varying>& FormulaCompiler::varying() {
  if (std::exchange(has_varying_, true)) return varying_;
  for (const UfoRunning& term : ufo_.running) {
    const UfoParameter& parameter = ufo_.parameters[term.parameters[0]];
    if (parameter.key) varying_[parameter.name] = {term.parameters[0], {.running = true}};
  }
  std::vector<std::pair<int, Expression>> derived;
  for (int index = 0; const UfoParameter& parameter : ufo_.parameters) {
    if (parameter.name == "aS") {
      varying_[parameter.name] = {index, {.alpha_s = true}};
    } else if (is_running_scale(parameter) && !ufo_.running.empty()) {
      varying_[parameter.name] = {index, {.running = true}};
    } else if (!parameter.key && points_.find(parameter.name)) {
      derived.emplace_back(index, parse_formula(parameter.formula));
    }
    ++index;
  }
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (const auto& [index, formula] : derived) {
      const Dependence found = dependence(formula);
      if (!found.any()) continue;
      Varying& entry = varying_[ufo_.parameters[index].name];
      has_changed |= std::exchange(entry, {index, found}).dependence != found;
    }
  }
  return varying_;
}

int FormulaCompiler::compile(const Expression& expression) { return Compilation(*this).finish(expression); }

}  // namespace ampforge::model
// NOLINTEND(misc-no-recursion)
