#include "pwa/amplitudes/spin.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace ampforge::pwa {
namespace {

long double factorial(int n) {
  long double product = 1;
  for (; n > 1; --n) product *= n;
  return product;
}

Complex power(const Complex& base, int exponent) {
  return exponent == 0 ? 1 : power(base, exponent - 1) * base;
}

/// The Jacobi polynomial P_n^(a,b)(x), by its recurrence in n. Source: NIST DLMF 18.9.1-2.
Real jacobi(int n, double a, double b, const Real& x) {
  Real previous = 1;
  Real current = n == 0 ? 1 : (a + b + 2) / 2 * x + (a - b) / 2;
  for (int k = 1; k < n; ++k) {
    const double sum = 2 * k + a + b;
    const Real next = ((sum + 1) * ((sum + 2) * sum * x + (a * a - b * b)) * current -
                       2 * (k + a) * (k + b) * (sum + 2) * previous) /
                      (2 * (k + 1) * (k + a + b + 1) * sum);
    previous = current;
    current = next;
  }
  return current;
}

}  // namespace

// Racah's formula. Source: NIST DLMF 34.2.4.
double clebsch_gordan(int j1, int m1, int j2, int m2, int j, int m) {
  if (m != m1 + m2 || j < std::abs(j1 - j2) || j > j1 + j2) return 0;
  if (std::abs(m1) > j1 || std::abs(m2) > j2 || std::abs(m) > j) return 0;
  long double sum = 0;
  long double largest = 0;
  for (int k = std::max({0, j2 - j - m1, j1 - j + m2}); k <= std::min({j1 + j2 - j, j1 - m1, j2 + m2}); ++k) {
    const long double term =
        1 / (factorial(k) * factorial(j1 + j2 - j - k) * factorial(j1 - m1 - k) * factorial(j2 + m2 - k) *
             factorial(j - j2 + m1 + k) * factorial(j - j1 - m2 + k));
    sum += minus_one_to(k) * term;
    largest = std::max(largest, term);
  }
  // An exact zero removes its whole term from the kernel.
  if (std::abs(sum) < 1e-17L * largest) return 0;
  const long double triangle =
      factorial(j + j1 - j2) * factorial(j - j1 + j2) * factorial(j1 + j2 - j) / factorial(j1 + j2 + j + 1);
  const long double projections = factorial(j + m) * factorial(j - m) * factorial(j1 + m1) *
                                  factorial(j1 - m1) * factorial(j2 + m2) * factorial(j2 - m2);
  return static_cast<double>(sum * std::sqrt((2 * j + 1) * triangle * projections));
}

double spin_norm(int l) { return std::sqrt((2 * l + 1) / (4 * std::numbers::pi)); }

// d^j_mn is sin(theta/2)^a cos(theta/2)^b P_k^(a,b)(cos theta), up to a constant.
Complex conjugate_wigner(int j, int m, int n, const Angles& direction) {
  const int k = j - std::max(std::abs(m), std::abs(n));
  if (k < 0) return {};
  const int a = std::abs(m - n);
  const int b = std::abs(m + n);
  const int sines = std::min(a, b);
  const auto constant = static_cast<double>(
      std::sqrt(factorial(k) * factorial(k + a + b) / (factorial(k + a) * factorial(k + b))));
  const Real half_angles =
      integer_power((a > b ? 1 - direction.cosine : 1 + direction.cosine) / 2, std::abs(a - b) / 2);
  // Each sine that pairs with an exp(i phi) needs no root.
  const int paired = std::min(sines, std::abs(m));
  const Complex turn = power(direction.transverse, paired) * power(direction.azimuth(), std::abs(m) - paired);
  const Real polar =
      half_angles * integer_power(direction.sine(), sines - paired) * jacobi(k, a, b, direction.cosine);
  return (m < 0 ? conj(turn) : turn) *
         (polar * std::ldexp(m > n ? minus_one_to(a) * constant : constant, -sines));
}

}  // namespace ampforge::pwa
