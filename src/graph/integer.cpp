#include "graph/integer.hpp"

namespace ampforge::graph {
namespace {

Integer binary(Op op, const Integer& a, const Integer& b, std::uint64_t if_literal) {
  Block* block = a.block != nullptr ? a.block : b.block;
  if (block == nullptr) return if_literal;
  return {*block, {op, Type::integer, 0, {a.node_in(*block), b.node_in(*block), -1}}};
}

Integer shift(Op op, const Integer& a, unsigned bits, std::uint64_t if_literal) {
  if (a.block == nullptr) return if_literal;
  return {*a.block, {op, Type::integer, 0, {a.node, -1, -1}, bits}};
}

}  // namespace

std::int32_t Integer::node_in(Block& owner) const {
  return block != nullptr ? node : owner.add({Op::constant, Type::integer, 0, {-1, -1, -1}, literal});
}

Integer operator+(const Integer& a, const Integer& b) {
  return binary(Op::integer_add, a, b, a.literal + b.literal);
}
Integer operator&(const Integer& a, const Integer& b) {
  return binary(Op::bit_and, a, b, a.literal & b.literal);
}
Integer operator|(const Integer& a, const Integer& b) {
  return binary(Op::bit_or, a, b, a.literal | b.literal);
}
Integer operator^(const Integer& a, const Integer& b) {
  return binary(Op::bit_xor, a, b, a.literal ^ b.literal);
}
Integer operator<<(const Integer& a, unsigned bits) {
  return shift(Op::shift_left, a, bits, a.literal << bits);
}
Integer operator>>(const Integer& a, unsigned bits) {
  return shift(Op::shift_right, a, bits, a.literal >> bits);
}

Integer multiply_low(const Integer& a, const Integer& b) {
  return binary(Op::multiply_low, a, b, (a.literal & UINT32_MAX) * (b.literal & UINT32_MAX));
}

Integer to_integer(const Real& a) {
  if (a.is_literal()) return static_cast<std::uint64_t>(a.literal());
  return {*a.block, {Op::to_integer, Type::integer, 0, {a.node_in(*a.block, Type::f64), -1, -1}}};
}

Real to_real(const Integer& a) {
  if (a.block == nullptr) return static_cast<double>(a.literal);
  return {*a.block, {Op::to_real, Type::f64, 0, {a.node, -1, -1}}};
}

}  // namespace ampforge::graph
