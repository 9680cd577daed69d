#include "pme/prolate.hpp"

#include <cmath>

#include "core/error.hpp"

namespace ampforge::pme {
namespace {

template <int count>
std::array<double, count> legendre_polynomials(double x) {
  std::array<double, count> p{1, x};
  for (int n = 2; n < count; ++n) p[n] = ((2 * n - 1) * x * p[n - 1] - (n - 1) * p[n - 2]) / n;
  return p;
}

}  // namespace

// Among normalised even Legendre polynomials the prolate's differential operator is tridiagonal and positive.
// Inverse iteration finds its lowest eigenvector, and gains a factor of 5 or more in each round.
Prolate::Prolate(double bandwidth) {
  AMPFORGE_EXPECT(bandwidth >= min_bandwidth && bandwidth <= max_bandwidth);
  const double c2 = bandwidth * bandwidth;
  std::array<double, size> pivot{};
  std::array<double, size> beside{};
  for (int i = 0; i < size; ++i) {
    const double n = 2 * i;
    pivot[i] = n * (n + 1) + c2 * (2 * n * (n + 1) - 1) / ((2 * n + 3) * (2 * n - 1));
    beside[i] = c2 * (n + 2) * (n + 1) / ((2 * n + 3) * std::sqrt((2 * n + 1) * (2 * n + 5)));
    if (i > 0) pivot[i] -= beside[i - 1] * beside[i - 1] / pivot[i - 1];
  }
  terms_[0] = 1;
  for (int round = 0; round < 26; ++round) {
    for (int i = 1; i < size; ++i) terms_[i] -= beside[i - 1] / pivot[i - 1] * terms_[i - 1];
    terms_[size - 1] /= pivot[size - 1];
    for (int i = size - 2; i >= 0; --i) terms_[i] = (terms_[i] - beside[i] * terms_[i + 1]) / pivot[i];
  }
  const double integral = 2 * terms_[0];
  for (int i = 0; i < size; ++i) terms_[i] *= std::sqrt(4 * i + 1) / integral;
}

double Prolate::operator()(double x) const {
  const auto p = legendre_polynomials<2 * size>(x);
  double sum = 0;
  for (int n = 0; n < 2 * size; n += 2) sum += terms_[n / 2] * p[n];
  return sum;
}

double Prolate::mean_up_to(double x) const {
  if (x == 0) return (*this)(0);
  const auto p = legendre_polynomials<2 * size>(x);
  double integral = terms_[0] * x;
  for (int n = 2; n < 2 * size; n += 2) integral += terms_[n / 2] * (p[n + 1] - p[n - 1]) / (2 * n + 1);
  return integral / x;
}

double Prolate::second_moment() const { return 2 * terms_[0] / 3 + 4 * terms_[1] / 15; }

}  // namespace ampforge::pme
