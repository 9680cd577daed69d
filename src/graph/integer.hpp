#pragma once

#include <cstdint>

#include "graph/real.hpp"

namespace ampforge::graph {

/// A traced unsigned 64-bit integer, for indices and random bits.
struct Integer {
  Block* block = nullptr;
  std::int32_t node = -1;
  std::uint64_t literal = 0;

  Integer(std::uint64_t value = 0)
      : literal(value) {}  // NOLINT(google-explicit-constructor): literals mix freely
  Integer(Block& owner, const Node& value) : block(&owner), node(owner.add(value)) {}

  [[nodiscard]] std::int32_t node_in(Block& owner) const;
};

Integer operator+(const Integer& a, const Integer& b);
Integer operator&(const Integer& a, const Integer& b);
Integer operator|(const Integer& a, const Integer& b);
Integer operator^(const Integer& a, const Integer& b);
Integer operator<<(const Integer& a, unsigned bits);
Integer operator>>(const Integer& a, unsigned bits);
/// The 64-bit product of the operands' low 32 bits.
Integer multiply_low(const Integer& a, const Integer& b);

/// `a` is a whole number in [0, 2^52).
Integer to_integer(const Real& a);
/// `a` is below 2^52.
Real to_real(const Integer& a);

}  // namespace ampforge::graph
