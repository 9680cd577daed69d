#include "model/tensor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/text.hpp"
#include "model/expression.hpp"
#include "model/formula.hpp"

// Formulae are trees; the parser bounds the depth.
// NOLINTBEGIN(misc-no-recursion)
namespace ampforge::model {
namespace {

using Kind = Expression::Kind;

constexpr std::size_t max_products = 100'000;
constexpr int max_factors = 64;
constexpr int max_index = 1'000'000;

void check_size(std::size_t products) {
  if (products > max_products) throw InputError("it has more than {} terms", max_products);
}

int integer_of(Number value, int lowest, int highest, const char* role) {
  const double real = value.real();
  if (value != std::round(real) || real < lowest || real > highest) {
    throw InputError("{} is no whole number from {} to {}", role, lowest, highest);
  }
  return static_cast<int>(real);
}

std::map<int, int> count_summed_indices(const TensorProduct& product) {
  std::map<int, int> counts;
  for (const TensorFactor& factor : product.factors) {
    for (const int index : factor.indices) {
      if (index < 0) ++counts[index];
    }
  }
  return counts;
}

/// Renames the indices that are already contracted within `product` and that `other` uses too.
void avoid_clashes(TensorProduct& product, const TensorProduct& other) {
  const std::map<int, int> own = count_summed_indices(product);
  const std::map<int, int> others = count_summed_indices(other);
  if (own.empty() || others.empty()) return;
  int unused = std::min(own.begin()->first, others.begin()->first);
  for (const auto& [index, count] : own) {
    if (count < 2 || !others.contains(index)) continue;
    --unused;
    for (TensorFactor& factor : product.factors) std::ranges::replace(factor.indices, index, unused);
  }
}

struct ScaledProduct {
  TensorProduct product;
  std::vector<Expression> scalars;
};

using ScaledSum = std::vector<ScaledProduct>;

ScaledSum multiply(const ScaledSum& left, const ScaledSum& right) {
  check_size(left.size() * right.size());
  ScaledSum result;
  for (const ScaledProduct& left_term : left) {
    for (const ScaledProduct& right_term : right) {
      auto& [first, scalars] = result.emplace_back(left_term);
      TensorProduct second = right_term.product;
      avoid_clashes(second, first);
      avoid_clashes(first, second);
      first.coefficient *= second.coefficient;
      first.factors.insert(first.factors.end(), second.factors.begin(), second.factors.end());
      scalars.insert(scalars.end(), right_term.scalars.begin(), right_term.scalars.end());
      if (first.factors.size() + scalars.size() > max_factors)
        throw InputError("a term has more than {} factors", max_factors);
    }
  }
  return result;
}

bool is_tensor(const Expression& node) {
  static const std::set<std::string_view> names{
      "C",     "Epsilon", "Gamma",      "Gamma5", "Identity", "IdentityL", "Metric", "P", "PSlash", "ProjM",
      "ProjP", "Sigma",   "EpsilonBar", "K6",     "K6Bar",    "T",         "T6",     "d", "f"};
  return node.kind == Kind::call && names.contains(callee_name(node));
}

bool holds_tensor(const Expression& node) {
  return is_tensor(node) || std::ranges::any_of(node.operands, holds_tensor);
}

/// Empty if it needs a parameter, a momentum or a function of the model's.
std::optional<Number> plain_number(const Expression& node) {
  try {
    return evaluate(node, {});
  } catch (const InputError&) {
    return std::nullopt;
  }
}

ScaledSum scalar_term(Expression scalar) {
  if (const std::optional<Number> number = plain_number(scalar)) return {{{*number}}};
  return {{{}, {std::move(scalar)}}};
}

/// The term as a scalar, if its tensors are momenta that are contracted in pairs, directly or by metrics.
std::optional<Expression> contracted(const ScaledProduct& term) {
  std::vector<TensorFactor> factors = term.product.factors;
  for (const TensorFactor& metric : factors) {
    if (metric.name != "Metric") continue;
    if (metric.indices.size() != 2 || metric.indices[0] == metric.indices[1]) return std::nullopt;
    const int from = metric.indices[0];
    const int to = metric.indices[1];
    if (from > 0 || to > 0) return std::nullopt;
    for (TensorFactor& factor : factors) std::ranges::replace(factor.indices, from, to);
  }
  std::map<int, std::vector<Expression>> legs;
  for (const TensorFactor& factor : factors) {
    if (factor.name == "Metric") continue;
    if (factor.name != "P" || factor.indices.size() != 2 || factor.indices[0] >= 0) return std::nullopt;
    legs[factor.indices[0]].push_back(literal(factor.indices[1]));
  }
  std::vector<Expression> scalars = term.scalars;
  scalars.push_back(literal(term.product.coefficient));
  for (auto& [index, pair] : legs) {
    if (pair.size() != 2) return std::nullopt;
    scalars.push_back(call_of(dot_function, std::move(pair)));
  }
  return product_of(std::move(scalars));
}

std::optional<Expression> contracted(const ScaledSum& sum) {
  Expression result{Kind::sum, std::string(sum.size(), '+')};
  for (const ScaledProduct& term : sum) {
    std::optional<Expression> scalar = contracted(term);
    if (!scalar) return std::nullopt;
    result.operands.push_back(std::move(*scalar));
  }
  return result;
}

ScaledSum expand(const Expression& node);

/// An argument of a function, a divisor or the like.
Expression as_scalar(const ScaledSum& sum) {
  std::optional<Expression> scalar = contracted(sum);
  if (!scalar) throw InputError("a form factor in it depends on more than products of two momenta");
  return std::move(*scalar);
}

Expression as_scalar(const Expression& node) { return holds_tensor(node) ? as_scalar(expand(node)) : node; }

ScaledSum expand_sum(const Expression& node) {
  ScaledSum result;
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    for (ScaledProduct& term : expand(node.operands[i])) {
      if (node.text[i] == '-') term.product.coefficient = -term.product.coefficient;
      result.push_back(std::move(term));
    }
    check_size(result.size());
  }
  // A form factor such as 1 + q^2 / M^2 stays in one piece.
  if (std::ranges::all_of(result, [](const ScaledProduct& term) { return term.scalars.empty(); }))
    return result;
  std::optional<Expression> scalar = contracted(result);
  return scalar ? scalar_term(std::move(*scalar)) : result;
}

ScaledSum expand_product(const Expression& node) {
  ScaledSum result = expand(node.operands[0]);
  for (std::size_t i = 1; i < node.operands.size(); ++i) {
    const Expression& operand = node.operands[i];
    result =
        multiply(result, node.text[i] == '*' ? expand(operand) : scalar_term(reciprocal(as_scalar(operand))));
  }
  return result;
}

ScaledSum expand_power(const Expression& node) {
  const Number exponent = plain_number(node.operands[1]).value_or(-1);
  const ScaledSum base = expand(node.operands[0]);
  const bool is_scalar = base.size() == 1 && base[0].product.factors.empty();
  if (is_scalar || exponent != std::round(std::abs(exponent))) {
    return scalar_term({Kind::power, "", 0, {as_scalar(base), as_scalar(node.operands[1])}});
  }
  ScaledSum result(1);
  for (int n = integer_of(exponent, 0, max_factors, "an exponent"); n > 0; --n)
    result = multiply(result, base);
  return result;
}

ScaledSum expand(const Expression& node) {
  if (is_tensor(node)) {
    TensorFactor factor{node.operands[0].text};
    for (std::size_t i = 1; i < node.operands.size(); ++i) {
      factor.indices.push_back(integer_of(evaluate(node.operands[i], {}), -max_index, max_index, "an index"));
    }
    return {{{1, {factor}}}};
  }
  if (!holds_tensor(node)) return scalar_term(node);
  if (node.kind == Kind::sum) return expand_sum(node);
  if (node.kind == Kind::product) return expand_product(node);
  if (node.kind == Kind::power) return expand_power(node);
  Expression scalar{node.kind, node.text};
  for (const Expression& operand : node.operands) {
    // In `(...).conjugate()` the callee holds the argument.
    const bool is_method =
        scalar.operands.empty() && node.kind == Kind::call && operand.kind == Kind::attribute;
    scalar.operands.push_back(
        is_method ? Expression{operand.kind, operand.text, 0, {as_scalar(operand.operands[0])}}
                  : as_scalar(operand));
  }
  return scalar_term(std::move(scalar));
}

/// A summed index may be a word in quotes.
Expression with_numbered_indices(const Expression& structure) {
  constexpr int first_word = -1000;
  std::map<std::string_view, int> words;
  return rewritten(structure, [&](const Expression& node) -> std::optional<Expression> {
    if (node.kind != Kind::string) return std::nullopt;
    return literal(words.try_emplace(trim(node.text), first_word - std::ssize(words)).first->second);
  });
}

}  // namespace

std::vector<ScaledTensor> expand_structure(const Expression& structure) {
  std::vector<ScaledTensor> parts;
  std::map<std::string, std::size_t> by_scalars;
  for (auto& [product, scalars] : expand(with_numbered_indices(structure))) {
    if (product.coefficient == 0.0) continue;
    if (!std::isfinite(std::abs(product.coefficient))) throw InputError("a coefficient is not finite");
    product.coefficient += Number(0, 0);  // No negative zeros.
    for (const auto& [index, count] : count_summed_indices(product)) {
      if (count != 2) throw InputError("the summed index {} does not occur twice", index);
    }
    std::string key;
    for (const Expression& scalar : scalars) key += fingerprint(scalar);
    const auto [part, is_new] = by_scalars.try_emplace(std::move(key), parts.size());
    if (is_new) parts.push_back({{}, std::move(scalars)});
    parts[part->second].tensor.push_back(std::move(product));
  }
  return parts;
}

TensorSum expand_tensor(const std::string& structure) {
  TensorSum sum;
  for (ScaledTensor& part : expand_structure(parse_formula(structure))) {
    if (!part.scalars.empty())
      throw InputError("it is no polynomial in known tensors, with numbers as factors");
    sum = std::move(part.tensor);
  }
  return sum;
}

std::string to_string(const TensorSum& sum) {
  std::string text;
  for (const TensorProduct& product : sum) {
    text += fmt::format("{}({},{})", text.empty() ? "" : " + ", product.coefficient.real(),
                        product.coefficient.imag());
    for (const TensorFactor& factor : product.factors) {
      text += fmt::format(" {}({})", factor.name, fmt::join(factor.indices, ","));
    }
  }
  return text;
}

}  // namespace ampforge::model
// NOLINTEND(misc-no-recursion)
