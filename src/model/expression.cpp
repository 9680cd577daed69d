#include "model/expression.hpp"

// Expressions are trees; the parser bounds the depth.
// NOLINTBEGIN(misc-no-recursion)
namespace ampforge::model {

Expression literal(std::complex<double> value) { return {Expression::Kind::number, "", value}; }

Expression variable(std::string_view name) { return {Expression::Kind::name, std::string(name)}; }

Expression call_of(std::string_view function, std::vector<Expression> arguments) {
  arguments.insert(arguments.begin(), variable(function));
  return {Expression::Kind::call, "", 0, std::move(arguments)};
}

Expression product_of(std::vector<Expression> factors) {
  if (factors.size() < 2) return factors.empty() ? literal(1) : std::move(factors[0]);
  std::string signs(factors.size(), '*');
  return {Expression::Kind::product, std::move(signs), 0, std::move(factors)};
}

Expression reciprocal(Expression divisor) {
  return {Expression::Kind::product, "*/", 0, {literal(1), std::move(divisor)}};
}

std::string_view callee_name(const Expression& node) {
  if (node.kind != Expression::Kind::call || node.operands[0].kind != Expression::Kind::name) return {};
  return node.operands[0].text;
}

std::string fingerprint(const Expression& node) {
  std::string text = fmt::format("{} {} {} {}(", static_cast<int>(node.kind), node.text, node.number.real(),
                                 node.number.imag());
  for (const Expression& operand : node.operands) text += fingerprint(operand);
  return text + ')';
}

Expression rewritten(const Expression& node,
                     const std::function<std::optional<Expression>(const Expression&)>& rule) {
  if (std::optional<Expression> replacement = rule(node)) return std::move(*replacement);
  Expression result{node.kind, node.text, node.number};
  for (const Expression& operand : node.operands) {
    const bool is_callee = result.operands.empty() && !callee_name(node).empty();
    result.operands.push_back(is_callee ? operand : rewritten(operand, rule));
  }
  return result;
}

}  // namespace ampforge::model
// NOLINTEND(misc-no-recursion)
