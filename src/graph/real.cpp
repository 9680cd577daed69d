#include "graph/real.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/error.hpp"

namespace ampforge::graph {
namespace {

Block& common_block(const Real& a, const Real& b) {
  AMPFORGE_EXPECT(a.is_literal() || b.is_literal() || a.block == b.block);
  return a.is_literal() ? *b.block : *a.block;
}

Type common_type(const Real& a, const Real& b) {
  if (a.is_literal()) return b.type();
  return b.is_literal() || a.type() == b.type() ? a.type() : Type::f64;
}

Real scaled(Real a, double factor) {
  a.scale *= factor;
  return a.is_zero() ? Real{} : a;
}

Real unscaled(Real a) {
  a.scale = 1;
  return a;
}

Node binary_node(Op op, Type result, Type operands, const Real& a, const Real& b) {
  Block& block = common_block(a, b);
  Node node{op, result, 0, {a.node_in(block, operands), b.node_in(block, operands), -1}};
  if ((op == Op::add || op == Op::multiply) && node.operands[0] > node.operands[1]) {
    std::swap(node.operands[0], node.operands[1]);
  }
  return node;
}

Real binary(Op op, const Real& a, const Real& b) {
  const Type type = common_type(a, b);
  return {common_block(a, b), binary_node(op, type, type, a, b)};
}

/// An operation that exists for f64 alone.
Real wide_binary(Op op, const Real& a, const Real& b) {
  return convert({common_block(a, b), binary_node(op, Type::f64, Type::f64, a, b)}, common_type(a, b));
}

Real unary(Op op, Type type, const Real& a) {
  return convert({*a.block, {op, type, 0, {a.node_in(*a.block, type), -1, -1}}}, a.type());
}

Mask compare(Op op, const Real& a, const Real& b) {
  return {common_block(a, b), binary_node(op, Type::mask, Type::f64, a, b)};
}

/// The sum of two values whose scales have the same size. The earlier node comes first, so a - b and b - a
/// share one.
Real signed_sum(const Real& a, const Real& b) {
  if (a.node > b.node) return signed_sum(b, a);
  return scaled(binary(a.scale == b.scale ? Op::add : Op::subtract, unscaled(a), unscaled(b)), a.scale);
}

Real with_unit_scale(const Real& a, Block& block, Type type) {
  Real result = 1;
  result.node = (a.scale < 0 ? -a : a).node_in(block, type);
  result.block = &block;
  return a.scale < 0 ? -result : result;
}

}  // namespace

double Real::literal() const {
  AMPFORGE_EXPECT(is_literal());
  return scale;
}

std::int32_t Real::node_in(Block& owner, Type wanted) const {
  const auto constant = [&] {
    return owner.add({Op::constant, wanted, 0, {-1, -1, -1}, std::bit_cast<std::uint64_t>(scale + 0.0)});
  };
  if (is_literal()) return constant();
  AMPFORGE_EXPECT(block == &owner);
  const std::int32_t value = type() == wanted ? node : owner.add({Op::convert, wanted, 0, {node, -1, -1}});
  if (scale == 1) return value;
  if (scale == -1) return owner.add({Op::negate, wanted, 0, {value, -1, -1}});
  return owner.add({Op::multiply, wanted, 0, {value, constant(), -1}});
}

Real operator+(const Real& a, const Real& b) {
  if (a.is_zero()) return b;
  if (b.is_zero()) return a;
  if (a.is_literal() && b.is_literal()) return a.scale + b.scale;
  Block& block = common_block(a, b);
  if (a.node == b.node) return scaled(unscaled(a), a.scale + b.scale);
  if (!a.is_literal() && !b.is_literal()) {
    if (std::abs(a.scale) == std::abs(b.scale)) return signed_sum(a, b);
    if (std::abs(a.scale) != 1 && std::abs(b.scale) != 1) {
      return scaled(unscaled(a) + scaled(b, 1 / a.scale), a.scale);
    }
  }
  const Type type = common_type(a, b);
  const Real first = with_unit_scale(a, block, type);
  return signed_sum(first, with_unit_scale(b, block, type));
}

Real operator*(const Real& a, const Real& b) {
  if (a.is_zero() || b.is_zero()) return {};
  if (a.is_literal()) return scaled(b, a.scale);
  if (b.is_literal()) return scaled(a, b.scale);
  return scaled(binary(Op::multiply, unscaled(a), unscaled(b)), a.scale * b.scale);
}

Real operator/(const Real& a, const Real& b) {
  if (b.is_literal()) return a.is_literal() ? Real{a.scale / b.scale} : scaled(a, 1 / b.scale);
  if (a.is_zero()) return {};
  return scaled(binary(Op::divide, unscaled(a), unscaled(b)), a.scale / b.scale);
}

Real with_unit_scale(const Real& a) { return a.is_literal() ? a : with_unit_scale(a, *a.block, a.type()); }

Real convert(const Real& a, Type type) {
  if (a.is_literal() || a.type() == type) return a;
  return scaled({*a.block, {Op::convert, type, 0, {a.node, -1, -1}}}, a.scale);
}

Real sqrt(const Real& a) { return a.is_literal() ? std::sqrt(a.scale) : unary(Op::sqrt, a.type(), a); }
Real floor(const Real& a) { return a.is_literal() ? std::floor(a.scale) : unary(Op::floor, Type::f64, a); }
Real exp(const Real& a) { return a.is_literal() ? std::exp(a.scale) : unary(Op::exp, Type::f64, a); }
Real log(const Real& a) { return a.is_literal() ? std::log(a.scale) : unary(Op::log, Type::f64, a); }
Real sin(const Real& a) { return a.is_literal() ? std::sin(a.scale) : unary(Op::sin, Type::f64, a); }
Real cos(const Real& a) { return a.is_literal() ? std::cos(a.scale) : unary(Op::cos, Type::f64, a); }

Real abs(const Real& a) {
  return a.is_literal() ? std::abs(a.scale)
                        : scaled(unary(Op::abs, a.type(), unscaled(a)), std::abs(a.scale));
}

Real min(const Real& a, const Real& b) {
  if (a.is_literal() && b.is_literal()) return a.scale < b.scale ? a : b;
  return binary(Op::min, a, b);
}

Real max(const Real& a, const Real& b) {
  if (a.is_literal() && b.is_literal()) return a.scale > b.scale ? a : b;
  return binary(Op::max, a, b);
}

Real atan2(const Real& y, const Real& x) {
  return y.is_literal() && x.is_literal() ? std::atan2(y.scale, x.scale) : wide_binary(Op::atan2, y, x);
}

Real integer_power(const Real& base, int exponent) {
  if (exponent < 0) return 1 / integer_power(base, -exponent);
  if (exponent == 0) return 1;
  const Real even = square(integer_power(base, exponent / 2));
  return exponent % 2 == 0 ? even : even * base;
}

Mask operator<(const Real& a, const Real& b) {
  return a.is_literal() && b.is_literal() ? Mask{a.scale < b.scale} : compare(Op::less, a, b);
}

Mask operator<=(const Real& a, const Real& b) {
  return a.is_literal() && b.is_literal() ? Mask{a.scale <= b.scale} : compare(Op::less_equal, a, b);
}

Mask equal(const Real& a, const Real& b) {
  return a.is_literal() && b.is_literal() ? Mask{a.scale == b.scale} : compare(Op::equal, a, b);
}

Mask operator&(const Mask& a, const Mask& b) {
  if (a.block == nullptr) return a.literal ? b : a;
  if (b.block == nullptr) return b.literal ? a : b;
  return {*a.block, {Op::mask_and, Type::mask, 0, {a.node, b.node, -1}}};
}

Mask operator|(const Mask& a, const Mask& b) {
  if (a.block == nullptr) return a.literal ? a : b;
  if (b.block == nullptr) return b.literal ? b : a;
  return {*a.block, {Op::mask_or, Type::mask, 0, {a.node, b.node, -1}}};
}

Mask operator!(const Mask& a) {
  return a.block == nullptr ? Mask{!a.literal}
                            : Mask{*a.block, {Op::mask_not, Type::mask, 0, {a.node, -1, -1}}};
}

Real select(const Mask& condition, const Real& if_true, const Real& if_false) {
  if (condition.block == nullptr) return condition.literal ? if_true : if_false;
  if (if_true.node == if_false.node && if_true.scale == if_false.scale) return if_true;
  Block& block = *condition.block;
  const Node node{Op::select,
                  Type::f64,
                  0,
                  {condition.node, if_true.node_in(block, Type::f64), if_false.node_in(block, Type::f64)}};
  return convert({block, node}, common_type(if_true, if_false));
}

}  // namespace ampforge::graph
