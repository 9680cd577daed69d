#include "model/tensor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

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

TensorSum multiply(const TensorSum& left, const TensorSum& right) {
  check_size(left.size() * right.size());
  TensorSum result;
  for (const TensorProduct& left_product : left) {
    for (TensorProduct second : right) {
      TensorProduct first = left_product;
      avoid_clashes(second, first);
      avoid_clashes(first, second);
      first.coefficient *= second.coefficient;
      first.factors.insert(first.factors.end(), second.factors.begin(), second.factors.end());
      if (first.factors.size() > max_factors)
        throw InputError("a term has more than {} factors", max_factors);
      result.push_back(std::move(first));
    }
  }
  return result;
}

bool is_tensor(const Expression& node) {
  return node.kind == Kind::call && node.operands[0].kind == Kind::name &&
         !is_standard_function(node.operands[0].text);
}

bool holds_tensor(const Expression& node) {
  return is_tensor(node) || std::ranges::any_of(node.operands, holds_tensor);
}

Number constant(const Expression& node) {
  if (holds_tensor(node)) throw InputError("it is no polynomial in its tensors (a form factor)");
  try {
    return evaluate(node, {});
  } catch (const InputError& error) {
    throw InputError("it holds a form factor or parameter ({})", error.what());
  }
}

TensorSum expand(const Expression& node);

TensorSum expand_sum(const Expression& node) {
  TensorSum result;
  for (std::size_t i = 0; i < node.operands.size(); ++i) {
    for (TensorProduct& product : expand(node.operands[i])) {
      if (node.text[i] == '-') product.coefficient = -product.coefficient;
      result.push_back(std::move(product));
    }
    check_size(result.size());
  }
  return result;
}

TensorSum expand_product(const Expression& node) {
  TensorSum result = expand(node.operands[0]);
  for (std::size_t i = 1; i < node.operands.size(); ++i) {
    const Expression& operand = node.operands[i];
    result = multiply(result, node.text[i] == '*' ? expand(operand) : TensorSum{{1.0 / constant(operand)}});
  }
  return result;
}

TensorSum expand_power(const Expression& node) {
  const TensorSum base = expand(node.operands[0]);
  TensorSum result(1);
  for (int n = integer_of(constant(node.operands[1]), 0, max_factors, "an exponent"); n > 0; --n) {
    result = multiply(result, base);
  }
  return result;
}

TensorSum expand(const Expression& node) {
  if (is_tensor(node)) {
    TensorFactor factor{node.operands[0].text};
    for (std::size_t i = 1; i < node.operands.size(); ++i) {
      factor.indices.push_back(integer_of(constant(node.operands[i]), -max_index, max_index, "an index"));
    }
    return {{1, {factor}}};
  }
  if (holds_tensor(node)) {
    if (node.kind == Kind::sum) return expand_sum(node);
    if (node.kind == Kind::product) return expand_product(node);
    if (node.kind == Kind::power) return expand_power(node);
  }
  return {{constant(node)}};
}

}  // namespace

TensorSum expand_tensor(const std::string& structure) {
  TensorSum sum = expand(parse_formula(structure));
  std::erase_if(sum, [](const TensorProduct& product) { return product.coefficient == 0.0; });
  for (TensorProduct& product : sum) {
    if (!std::isfinite(std::abs(product.coefficient))) throw InputError("a coefficient is not finite");
    product.coefficient += Number(0, 0);  // No negative zeros.
    for (const auto& [index, count] : count_summed_indices(product)) {
      if (count != 2) throw InputError("the summed index {} does not occur twice", index);
    }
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
