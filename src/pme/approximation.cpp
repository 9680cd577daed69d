#include "pme/approximation.hpp"

#include <numbers>

namespace ampforge::pme {

double polynomial_node(int index, int degree) { return 0.5 * std::cos(std::numbers::pi * index / degree); }

std::vector<double> fit_polynomial(const std::function<double(double)>& function, int degree) {
  std::vector<double> nodes;
  std::vector<double> differences;
  for (int i = 0; i <= degree; ++i) {
    nodes.push_back(polynomial_node(i, degree));
    differences.push_back(function(nodes.back()));
  }
  for (int level = 1; level <= degree; ++level) {
    for (int i = degree; i >= level; --i) {
      differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - level]);
    }
  }
  // Newton's form, multiplied out from the inside.
  std::vector<double> coefficients{differences[degree]};
  for (int i = degree - 1; i >= 0; --i) {
    coefficients.push_back(differences[i]);
    for (int term = degree - i; term > 0; --term) coefficients[term] -= nodes[i] * coefficients[term - 1];
  }
  return coefficients;
}

Series fit_series(const std::function<double(double)>& function) {
  constexpr int nodes = Series::capacity;
  Series series;
  for (int node = 0; node < nodes; ++node) {
    const double angle = std::numbers::pi * (node + 0.5) / nodes;
    const double value = function(0.5 + 0.5 * std::cos(angle));
    for (int n = 0; n < nodes; ++n) series.terms[n] += (n == 0 ? 1 : 2) * value * std::cos(n * angle) / nodes;
  }
  constexpr double rounding_noise = 1e-14;
  series.size = nodes;
  while (series.size > 1 && std::abs(series.terms[series.size - 1]) < rounding_noise) --series.size;
  return series;
}

}  // namespace ampforge::pme
