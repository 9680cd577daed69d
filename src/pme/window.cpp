#include "pme/window.hpp"

#include <numbers>

#include "core/error.hpp"
#include "pme/approximation.hpp"
#include "pme/kernels/atoms.hpp"

namespace ampforge::pme {

int checked_order(int order) {
  if (order < min_order || order > max_order) {
    throw InputError("the order is {}, but must be {} to {}", order, min_order, max_order);
  }
  return order;
}

double b_spline(int order, double t) {
  std::array<double, max_order> shifted{};
  for (int i = 0; i + 1 < order; ++i) shifted[i] = std::max(0.0, 1 - std::abs(t - i - 1));
  for (int p = 3; p <= order; ++p) {
    for (int i = 0; i + p <= order; ++i)
      shifted[i] = ((t - i) * shifted[i] + (p - t + i) * shifted[i + 1]) / (p - 1);
  }
  return shifted[0];
}

Window b_spline_window(int order) {
  return {WindowShape::b_spline, order, [&](double t) { return b_spline(order, t); }};
}

Window::Window(WindowShape shape, int order, const std::function<double(double)>& function)
    : shape_(shape), order_(checked_order(order)) {
  for (int point = 0; point < order; ++point) {
    polynomials_.push_back(
        fit_polynomial([&](double place) { return function(place + order - 0.5 - point); }, order));
  }
}

std::vector<double> Window::coefficients() const {
  std::vector<double> table;
  for (int term = 0; term <= order_; ++term) {
    for (int point = 0; point < max_order; ++point)
      table.push_back(point < order_ ? polynomials_[point][term] : 0);
  }
  return table;
}

long double Window::Response::overlap(const Samples& a, const Samples& b) {
  long double sum = 0;
  for (int i = 0; i < places; ++i) {
    sum += static_cast<long double>(a[i].real()) * b[i].real() +
           static_cast<long double>(a[i].imag()) * b[i].imag();
  }
  return sum / places;
}

Window::Response Window::response(double frequency) const {
  using Complex = std::complex<double>;
  constexpr double places = Response::places;
  std::array<Complex, max_order + 1> polynomial{};
  for (int point = 0; point < order_; ++point) {
    const Complex phase = std::polar(1.0, frequency * (point - 0.5 * (order_ - 1)));
    for (int term = 0; term <= order_; ++term) polynomial[term] += phase * polynomials_[point][term];
  }
  Response result;
  Complex mean;
  Complex mean_slope;
  for (int i = 0; i < Response::places; ++i) {
    const double place = (i + 0.5) / places - 0.5;
    Complex value;
    Complex slope;
    for (int term = 0; term <= order_; ++term) {
      slope = slope * place + value;
      value = value * place + polynomial[term];
    }
    const Complex phase = std::polar(1.0, -frequency * place);
    mean += (result.alias[i] = value * phase) / places;
    mean_slope += (result.slope_alias[i] = slope * phase) / places;
  }
  for (Complex& sample : result.alias) sample -= mean;
  for (Complex& sample : result.slope_alias) sample -= mean_slope;
  result.mean = mean.real();  // Windows are symmetric.
  return result;
}

double Window::inverse_modulus(double frequency) const {
  if (shape_ == WindowShape::optimal) {  // Least squares. Source: Hockney and Eastwood (1988), chapter 8.
    const Response at = response(frequency);
    const double root =
        at.mean / (at.mean * at.mean + static_cast<double>(Response::overlap(at.alias, at.alias)));
    return root * root;
  }
  std::complex<double> sum;  // Exact on the mesh points, as in smooth PME.
  for (int j = 1; j < order_; ++j) sum += b_spline(order_, j) * std::polar(1.0, frequency * j);
  return 1 / std::norm(sum);
}

std::vector<double> Window::inverse_moduli(int points) const {
  std::vector<double> factors;
  for (int index = 0; index < points; ++index) {
    int n = std::min(index, points - index);
    // The modulus of an odd B-spline vanishes half way. Like GROMACS and OpenMM, take that of the neighbours.
    if (shape_ == WindowShape::b_spline && order_ % 2 == 1 && 2 * n == points) --n;
    factors.push_back(inverse_modulus(2 * std::numbers::pi * n / points));
  }
  return factors;
}

}  // namespace ampforge::pme
