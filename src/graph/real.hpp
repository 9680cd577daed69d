#pragma once

#include <cstdint>

#include "graph/block.hpp"

namespace ampforge::graph {

/// A traced real number: a literal, or a literal `scale` times a node of a block.
///
/// Arithmetic on literals is done at once, so physics written over Real also runs on plain numbers. The scale
/// makes signs and constant factors free until a sum needs them. A literal zero times anything is zero.
struct Real {
  Block* block = nullptr;
  std::int32_t node = -1;
  double scale = 0;

  Real() = default;
  Real(double literal) : scale(literal) {}  // NOLINT(google-explicit-constructor): literals mix freely
  Real(Block& owner, const Node& value) : block(&owner), node(owner.add(value)), scale(1) {}

  [[nodiscard]] bool is_literal() const { return block == nullptr; }
  [[nodiscard]] bool is_zero() const { return scale == 0; }
  [[nodiscard]] double literal() const;
  [[nodiscard]] Type type() const { return is_literal() ? Type::f64 : block->nodes()[node].type; }

  /// A node of `owner` that holds the value, scale included, as `wanted`.
  [[nodiscard]] std::int32_t node_in(Block& owner, Type wanted) const;
};

/// A traced truth value.
struct Mask {
  Block* block = nullptr;
  std::int32_t node = -1;
  bool literal = false;

  Mask(bool value = false) : literal(value) {}  // NOLINT(google-explicit-constructor): literals mix freely
  Mask(Block& owner, const Node& value) : block(&owner), node(owner.add(value)) {}
};

/// Where f32 meets f64 the result is f64. Literals take the type of the other operand.
Real operator+(const Real& a, const Real& b);
Real operator*(const Real& a, const Real& b);
Real operator/(const Real& a, const Real& b);
inline Real operator-(Real a) {
  a.scale = -a.scale;
  return a;
}
inline Real operator-(const Real& a, const Real& b) { return a + -b; }
inline Real& operator+=(Real& a, const Real& b) { return a = a + b; }
inline Real& operator-=(Real& a, const Real& b) { return a = a - b; }
inline Real& operator*=(Real& a, const Real& b) { return a = a * b; }
inline Real& operator/=(Real& a, const Real& b) { return a = a / b; }
inline Real square(const Real& a) { return a * a; }

/// The same value with a scale of 1 or -1: one multiplication now, in place of one in each sum that it
/// enters.
Real with_unit_scale(const Real& a);
Real convert(const Real& a, Type type);
Real sqrt(const Real& a);
Real abs(const Real& a);
Real floor(const Real& a);
/// `b` if either is NaN.
Real min(const Real& a, const Real& b);
/// `b` if either is NaN.
Real max(const Real& a, const Real& b);
/// `low` if `a` is NaN.
inline Real clamp(const Real& a, const Real& low, const Real& high) { return min(max(a, low), high); }
Real exp(const Real& a);
Real log(const Real& a);
Real sin(const Real& a);
Real cos(const Real& a);
Real atan2(const Real& y, const Real& x);
/// For a positive base.
inline Real pow(const Real& base, const Real& exponent) { return exp(exponent * log(base)); }
Real integer_power(const Real& base, int exponent);

/// Comparisons are false if either side is NaN.
Mask operator<(const Real& a, const Real& b);
Mask operator<=(const Real& a, const Real& b);
Mask equal(const Real& a, const Real& b);
inline Mask operator>(const Real& a, const Real& b) { return b < a; }
inline Mask operator>=(const Real& a, const Real& b) { return b <= a; }
Mask operator&(const Mask& a, const Mask& b);
Mask operator|(const Mask& a, const Mask& b);
Mask operator!(const Mask& a);
inline Mask& operator&=(Mask& a, const Mask& b) { return a = a & b; }
inline Mask& operator|=(Mask& a, const Mask& b) { return a = a | b; }

/// Both sides are computed; a NaN on the side not taken does no harm.
Real select(const Mask& condition, const Real& if_true, const Real& if_false);

}  // namespace ampforge::graph
