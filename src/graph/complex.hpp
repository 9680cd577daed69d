#pragma once

#include <complex>

#include "graph/real.hpp"

namespace ampforge::graph {

/// A traced complex number. A part that is a literal zero costs nothing.
struct Complex {
  Real re, im;

  // NOLINTBEGIN(google-explicit-constructor): literals and reals mix freely
  Complex(const Real& real = {}, const Real& imaginary = {}) : re(real), im(imaginary) {}
  Complex(double real) : re(real) {}
  Complex(std::complex<double> literal) : re(literal.real()), im(literal.imag()) {}
  // NOLINTEND(google-explicit-constructor)

  [[nodiscard]] bool is_zero() const { return re.is_zero() && im.is_zero(); }
};

/// sum + a b, as four fused operations.
inline Complex multiply_add(const Complex& a, const Complex& b, const Complex& sum) {
  const Real re = sum.re + a.re * b.re;
  const Real im = sum.im + a.re * b.im;
  return {re - a.im * b.im, im + a.im * b.re};
}

inline Complex operator+(const Complex& a, const Complex& b) { return {a.re + b.re, a.im + b.im}; }
inline Complex operator-(const Complex& a, const Complex& b) { return {a.re - b.re, a.im - b.im}; }
inline Complex operator-(const Complex& a) { return {-a.re, -a.im}; }
inline Complex operator*(const Complex& a, const Complex& b) { return multiply_add(a, b, {}); }
inline Complex& operator+=(Complex& a, const Complex& b) { return a = a + b; }
inline Complex& operator*=(Complex& a, const Complex& b) { return a = a * b; }
inline Complex conj(const Complex& a) { return {a.re, -a.im}; }
inline Complex times_i(const Complex& a) { return {-a.im, a.re}; }
inline Real norm(const Complex& a) { return square(a.re) + square(a.im); }
inline Complex inverse(const Complex& a) { return a.im.is_zero() ? 1 / a.re : conj(a) * (1 / norm(a)); }
inline Complex operator/(const Complex& a, const Complex& b) { return a * inverse(b); }

inline Complex select(const Mask& condition, const Complex& if_true, const Complex& if_false) {
  return {select(condition, if_true.re, if_false.re), select(condition, if_true.im, if_false.im)};
}

}  // namespace ampforge::graph
