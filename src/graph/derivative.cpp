#include "graph/derivative.hpp"

#include <bit>

#include "core/error.hpp"

namespace ampforge::graph {
namespace {

Real value_of(Block& block, std::int32_t index) {
  const Node node = block.nodes()[index];
  return node.op == Op::constant ? Real(std::bit_cast<double>(node.payload)) : Real(block, node);
}

/// What the adjoint of node `index` adds to that of its operand `k`.
Real pull_back(Block& block, std::int32_t index, int k, const Real& adjoint) {
  const Node node = block.nodes()[index];
  const auto operand = [&](int i) { return value_of(block, node.operands[i]); };
  const auto on_side = [&](const Mask& takes_first, bool is_first) {
    return is_first ? select(takes_first, adjoint, 0) : select(takes_first, 0, adjoint);
  };
  const Real self = value_of(block, index);
  switch (node.op) {
    case Op::add: return adjoint;
    case Op::subtract: return k == 0 ? adjoint : -adjoint;
    case Op::multiply: return adjoint * operand(1 - k);
    case Op::divide: return k == 0 ? adjoint / operand(1) : -(adjoint / operand(1)) * self;
    case Op::negate: return -adjoint;
    case Op::convert: return convert(adjoint, operand(0).type());
    case Op::sqrt: return adjoint / (2 * self);
    case Op::abs: return select(operand(0) < 0, -adjoint, adjoint);
    case Op::min: return on_side(operand(0) < operand(1), k == 0);
    case Op::max: return on_side(operand(0) > operand(1), k == 0);
    case Op::exp: return adjoint * self;
    case Op::log: return adjoint / operand(0);
    case Op::sin: return adjoint * cos(operand(0));
    case Op::cos: return -adjoint * sin(operand(0));
    case Op::atan2:
      return adjoint / (square(operand(0)) + square(operand(1))) * (k == 0 ? operand(1) : -operand(0));
    case Op::select: return on_side(Mask(block, Node(block.nodes()[node.operands[0]])), k == 1);
    default: AMPFORGE_EXPECT(node.op == Op::floor); return {};
  }
}

}  // namespace

std::vector<Real> gradient(const Real& result, std::span<const Real> variables) {
  std::vector<Real> derivatives(variables.size());
  if (result.is_literal()) return derivatives;
  Block& block = *result.block;
  std::vector<bool> varies(block.nodes().size());
  for (const Real& variable : variables) {
    AMPFORGE_EXPECT(variable.block == &block && variable.scale == 1);
    varies[variable.node] = true;
  }
  for (std::int32_t i = 0; i <= result.node; ++i) {
    const Node& node = block.nodes()[i];
    if (node.type != Type::f32 && node.type != Type::f64) continue;
    for (const std::int32_t operand : node.operands)
      varies[i] = varies[i] || (operand >= 0 && varies[operand]);
  }

  std::vector<Real> adjoints(varies.size());
  adjoints[result.node] = result.scale;
  for (std::int32_t i = result.node; i >= 0; --i) {
    for (int k = 0; k < 3 && !adjoints[i].is_zero(); ++k) {
      const std::int32_t operand = block.nodes()[i].operands[k];
      if (operand >= 0 && varies[operand]) adjoints[operand] += pull_back(block, i, k, adjoints[i]);
    }
  }
  for (std::size_t i = 0; i < variables.size(); ++i) derivatives[i] = adjoints[variables[i].node];
  return derivatives;
}

}  // namespace ampforge::graph
