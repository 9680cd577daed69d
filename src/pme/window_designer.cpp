#include "pme/window_designer.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "pme/approximation.hpp"

namespace ampforge::pme {
namespace {

using Values = std::vector<long double>;

long double inner(const long double* row, const Values& values) {
  return std::inner_product(values.begin(), values.end(), row, 0.0L);
}

/// Gaussian elimination, for a positive definite matrix.
Values solve_linear(Values matrix, Values right) {
  const std::size_t n = right.size();
  for (std::size_t pivot = 0; pivot < n; ++pivot) {
    for (std::size_t row = pivot + 1; row < n; ++row) {
      const long double factor = matrix[row * n + pivot] / matrix[pivot * n + pivot];
      for (std::size_t column = pivot; column < n; ++column)
        matrix[row * n + column] -= factor * matrix[pivot * n + column];
      right[row] -= factor * right[pivot];
    }
  }
  for (std::size_t row = n; row-- > 0;) {
    for (std::size_t column = row + 1; column < n; ++column)
      right[row] -= matrix[row * n + column] * right[column];
    right[row] /= matrix[row * n + row];
  }
  return right;
}

}  // namespace

WindowDesigner::WindowDesigner(int order) : order_(checked_order(order)) {
  for (int node = 1; 2 * node <= order * order; ++node) {
    const int piece = node / order;
    nodes_.push_back(piece + 0.5 - polynomial_node(node % order, order));
  }
  std::vector<Window> basis;
  for (std::size_t unknown = 0; unknown < nodes_.size(); ++unknown) {
    Values values(nodes_.size());
    values[unknown] = 1;
    basis.push_back(window_with(values));
  }
  for (int index = 0; index < ErrorModel::frequencies; ++index) {
    using Response = Window::Response;
    std::vector<Response> responses;
    for (const Window& window : basis) responses.push_back(window.response(ErrorModel::frequency(index)));
    Forms& forms = forms_.emplace_back();
    for (const Response& first : responses) {
      forms.mean.push_back(first.mean);
      for (const Response& second : responses) {
        forms.alias.push_back(Response::overlap(first.alias, second.alias));
        forms.slope_alias.push_back(Response::overlap(first.slope_alias, second.slope_alias));
      }
    }
  }
}

Window WindowDesigner::window_with(const Values& values) const {
  return {WindowShape::optimal, order_, [&](double t) {
            const auto node = std::ranges::find_if(
                nodes_, [&](double place) { return std::abs(place - std::min(t, order_ - t)) < 1e-6; });
            return node == nodes_.end()
                       ? 0
                       : static_cast<double>(values[node - nodes_.begin()]);  // 0 at both ends.
          }};
}

// The error is a sum over the frequencies of (w Q w) / (m w)^2. Where its gradient vanishes,
//   (sum of Q / (m w)^2) w = sum of m (w Q w) / (m w)^3,
// which is iterated from the B-spline on.
Window WindowDesigner::design(const ErrorModel& model, double spacing) const {
  // Beyond these widths of the cloud, the frequencies no longer resolve it or the mesh does not.
  spacing = std::clamp(spacing, 0.1 / model.beta(), 1 / model.beta());
  const std::size_t n = nodes_.size();
  std::vector<Values> errors(forms_.size(), Values(n * n));
  for (int index = 0; index < ErrorModel::frequencies; ++index) {
    const ErrorModel::Weights weights = model.weights(index, spacing);
    std::ranges::transform(forms_[index].alias, forms_[index].slope_alias, errors[index].begin(),
                           [&](long double alias, long double slope) {
                             return weights.alias * alias + weights.slope_alias * slope;
                           });
  }
  Values values;
  for (const double node : nodes_) values.push_back(b_spline(order_, node));
  for (int round = 0; round < 5; ++round) {
    Values matrix(n * n);
    Values right(n);
    for (std::size_t index = 0; index < forms_.size(); ++index) {
      const long double inverse_mean = 1 / inner(forms_[index].mean.data(), values);
      const long double weight = inverse_mean * inverse_mean;
      long double error = 0;
      for (std::size_t row = 0; row < n; ++row)
        error += weight * values[row] * inner(&errors[index][row * n], values);
      for (std::size_t k = 0; k < n * n; ++k) matrix[k] += weight * errors[index][k];
      for (std::size_t k = 0; k < n; ++k) right[k] += error * inverse_mean * forms_[index].mean[k];
    }
    // On a fine mesh the error leaves some changes open. This pull towards the last values settles them.
    const long double pull = 1e3L * std::numeric_limits<long double>::epsilon() * std::ranges::max(matrix);
    for (std::size_t k = 0; k < n; ++k) {
      matrix[k * n + k] += pull;
      right[k] += pull * values[k];
    }
    values = solve_linear(matrix, right);
    const long double integral = inner(forms_[0].mean.data(), values);
    for (long double& value : values) value /= integral;
  }
  return window_with(values);
}

Window make_window(const Parameters& parameters) {
  if (parameters.window == WindowShape::b_spline) return b_spline_window(parameters.order);
  if (!(parameters.window_spacing > 0 && std::isfinite(parameters.window_spacing))) {
    throw InputError("the optimal window needs the mesh spacing that it is made for, which is given as {} nm",
                     parameters.window_spacing);
  }
  return WindowDesigner(parameters.order).design(ErrorModel(parameters), parameters.window_spacing);
}

}  // namespace ampforge::pme
