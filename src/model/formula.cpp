#include "model/formula.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

// Formulae are trees; the parser and `max_call_depth` bound the depth.
// NOLINTBEGIN(misc-no-recursion)
namespace ampforge::model {
namespace {

using Kind = Expression::Kind;

constexpr int max_call_depth = 16;
constexpr std::size_t max_expanded_characters = 10'000'000;

/// A sum this much smaller than its terms is rounding noise.
constexpr double cancellation = 1e-14;

double add(double a, double b) { return std::abs(a + b) < cancellation * std::abs(a) ? 0 : a + b; }
Number add(Number a, Number b) { return {add(a.real(), b.real()), add(a.imag(), b.imag())}; }

/// Turns -0 into +0, so that negative reals lie on the upper side of the branch cuts.
Number above_cut(Number z) { return {z.real(), z.imag() + 0.0}; }

Number divide(Number a, Number b) { return b.imag() == 0 ? a / b.real() : a / b; }

Number power(Number base, Number exponent) {
  const double n = exponent.real();
  const bool is_integer = exponent.imag() == 0 && n == std::round(n);
  if (base.imag() == 0 && exponent.imag() == 0 && (is_integer || base.real() >= 0)) {
    return std::pow(base.real(), n);
  }
  if (!is_integer || std::abs(n) > 64) return std::pow(above_cut(base), exponent);
  Number result = 1;
  for (int i = 0; i < std::abs(static_cast<int>(n)); ++i) result *= base;
  return n < 0 ? 1.0 / result : result;
}

const std::unordered_map<std::string, Number (*)(Number)>& unary_functions() {
  static const std::unordered_map<std::string, Number (*)(Number)> table{
      {"sqrt", [](Number z) { return std::sqrt(z); }},
      {"exp", [](Number z) { return std::exp(z); }},
      {"log", [](Number z) { return std::log(z); }},
      {"log10", [](Number z) { return std::log10(z); }},
      {"sin", [](Number z) { return std::sin(z); }},
      {"cos", [](Number z) { return std::cos(z); }},
      {"tan", [](Number z) { return std::tan(z); }},
      {"asin", [](Number z) { return std::asin(z); }},
      {"acos", [](Number z) { return std::acos(z); }},
      {"atan", [](Number z) { return std::atan(z); }},
      {"sinh", [](Number z) { return std::sinh(z); }},
      {"cosh", [](Number z) { return std::cosh(z); }},
      {"tanh", [](Number z) { return std::tanh(z); }},
      {"asinh", [](Number z) { return std::asinh(z); }},
      {"acosh", [](Number z) { return std::acosh(z); }},
      {"atanh", [](Number z) { return std::atanh(z); }},
      {"sec", [](Number z) { return 1.0 / std::cos(z); }},
      {"csc", [](Number z) { return 1.0 / std::sin(z); }},
      {"cot", [](Number z) { return 1.0 / std::tan(z); }},
      {"asec", [](Number z) { return std::acos(1.0 / z); }},
      {"acsc", [](Number z) { return std::asin(1.0 / z); }},
      {"abs", [](Number z) { return Number(std::abs(z)); }},
      {"phase", [](Number z) { return Number(std::arg(z)); }},
      {"re", [](Number z) { return Number(z.real()); }},
      {"im", [](Number z) { return Number(z.imag()); }},
      {"complexconjugate", [](Number z) { return std::conj(z); }},
      {"complex", [](Number z) { return z; }},
      {"float", [](Number z) { return z; }},
  };
  return table;
}

const std::unordered_map<std::string, Number (*)(Number, Number)>& binary_functions() {
  static const std::unordered_map<std::string, Number (*)(Number, Number)> table{
      {"complex", [](Number a, Number b) { return Number(a.real() - b.imag(), a.imag() + b.real()); }},
      {"pow", power},
      {"atan2", [](Number a, Number b) { return Number(std::atan2(a.real(), b.real())); }},
      {"min", [](Number a, Number b) { return b.real() < a.real() ? b : a; }},
      {"max", [](Number a, Number b) { return b.real() > a.real() ? b : a; }},
  };
  return table;
}

class Evaluator {
 public:
  explicit Evaluator(const Scope& scope) : scope_(scope) {}

  Number value(const Expression& node) {
    switch (node.kind) {
      case Kind::number: return node.number;
      case Kind::name: return variable(node.text);
      case Kind::attribute: return attribute(node);
      case Kind::call: return call(node);
      case Kind::sum:
      case Kind::product: return chain(node);
      case Kind::power: return power(value(node.operands[0]), value(node.operands[1]));
      case Kind::logic: return holds(node) ? 1 : 0;
      case Kind::conditional: return value(node.operands[value(node.operands[1]) != 0.0 ? 0 : 2]);
      default: throw InputError("a string or list stands where a number must");
    }
  }

 private:
  Number variable(const std::string& name) {
    if (!locals_.empty() && locals_.contains(name)) return locals_.at(name);
    if (const auto found = scope_.values.find(name); found != scope_.values.end()) return found->second;
    if (const auto found = scope_.faults.find(name); found != scope_.faults.end()) {
      throw InputError("{}", found->second);
    }
    if (name == "pi") return std::numbers::pi;
    if (name == "True" || name == "False") return name == "True" ? 1 : 0;
    throw InputError("'{}' is not defined", name);
  }

  Number attribute(const Expression& node) {
    if (is_maths_module(node.operands[0]) && node.text == "pi") return std::numbers::pi;
    if (is_maths_module(node.operands[0]) && node.text == "e") return std::numbers::e;
    if (node.text == "real") return value(node.operands[0]).real();
    if (node.text == "imag") return value(node.operands[0]).imag();
    throw InputError("'.{}' is not supported", node.text);
  }

  Number chain(const Expression& node) {
    Number result = value(node.operands[0]);
    if (node.text[0] == '-') result = -result;
    for (std::size_t i = 1; i < node.operands.size(); ++i) {
      const Number operand = value(node.operands[i]);
      switch (node.text[i]) {
        case '+': result = add(result, operand); break;
        case '-': result = add(result, -operand); break;
        case '*': result *= operand; break;
        default: result = divide(result, operand);
      }
    }
    return result;
  }

  bool holds(const Expression& node) {
    const auto is_true = [this](const Expression& operand) { return value(operand) != 0.0; };
    if (node.text == "and") return std::ranges::all_of(node.operands, is_true);
    if (node.text == "or") return std::ranges::any_of(node.operands, is_true);
    if (node.text == "not") return !is_true(node.operands[0]);
    const Number left = value(node.operands[0]);
    const Number right = value(node.operands[1]);
    if (node.text == "!=") return left != right;
    if (left == right) return node.text.ends_with('=');
    return node.text[0] == '<' ? left.real() < right.real()
                               : node.text[0] == '>' && left.real() > right.real();
  }

  Number call(const Expression& node) {
    const Expression& callee = node.operands[0];
    const std::string& name = callee.text;
    std::vector<Number> arguments;
    for (std::size_t i = 1; i < node.operands.size(); ++i) {
      arguments.push_back(above_cut(value(node.operands[i])));
    }
    if (callee.kind == Kind::attribute && name == "conjugate") return std::conj(value(callee.operands[0]));
    if (callee.kind == Kind::name && scope_.functions != nullptr) {
      const auto found = scope_.functions->find(name);
      if (found != scope_.functions->end()) return call_library(name, found->second, arguments);
    }
    if (callee.kind == Kind::name ||
        (callee.kind == Kind::attribute && is_maths_module(callee.operands[0]))) {
      if (arguments.size() == 1 && unary_functions().contains(name)) {
        return unary_functions().at(name)(arguments[0]);
      }
      if (arguments.size() == 2 && binary_functions().contains(name)) {
        return binary_functions().at(name)(arguments[0], arguments[1]);
      }
    }
    throw InputError("there is no function '{}' of {} arguments", name, arguments.size());
  }

  Number call_library(const std::string& name, const Function& function,
                      const std::vector<Number>& arguments) {
    if (arguments.size() != function.arguments.size()) {
      throw InputError("'{}' takes {} arguments, not {}", name, function.arguments.size(), arguments.size());
    }
    expanded_characters_ += function.formula.size();
    if (++call_depth_ > max_call_depth || expanded_characters_ > max_expanded_characters) {
      throw InputError("'{}' calls functions more than {} deep, or too often", name, max_call_depth);
    }
    std::unordered_map<std::string, Number> frame;
    for (std::size_t i = 0; i < arguments.size(); ++i) frame[function.arguments[i]] = arguments[i];
    std::swap(frame, locals_);
    const Number result = value(parse_formula(function.formula));
    std::swap(frame, locals_);
    --call_depth_;
    return result;
  }

  const Scope& scope_;
  std::unordered_map<std::string, Number> locals_;
  int call_depth_ = 0;
  std::size_t expanded_characters_ = 0;
};

}  // namespace

Number evaluate(const Expression& formula, const Scope& scope) { return Evaluator(scope).value(formula); }

bool is_maths_module(const Expression& node) {
  return node.kind == Kind::name && (node.text == "cmath" || node.text == "math");
}

}  // namespace ampforge::model
// NOLINTEND(misc-no-recursion)
