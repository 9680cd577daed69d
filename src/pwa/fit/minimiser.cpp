#include "pwa/fit/minimiser.hpp"

#include <nlopt.h>

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <exception>
#include <memory>

namespace ampforge::pwa {
namespace {

/// MINUIT's usual limit on the estimated distance to the minimum.
constexpr double tolerated_distance = 1e-4;
/// Eigenvalues are those of the Hessian with a unit diagonal. Below this size a direction is flat.
constexpr double flat_eigenvalue = 1e-8;
constexpr int most_newton_steps = 100;

/// The Hessian of the variables that are free to move, scaled to a unit diagonal, by its eigenvectors.
struct Curvature {
  std::vector<std::size_t> free;
  std::vector<double> eigenvalues;              ///< Ascending.
  std::vector<std::vector<double>> directions;  ///< In all variables, and their own units.
  std::vector<std::size_t> leaders;             ///< The variable that each direction moves most.

  Curvature(const Derivatives& here, std::vector<std::size_t> movable) : free(std::move(movable)) {
    if (free.empty()) return;
    const std::size_t n = here.gradient.size();
    const auto size = static_cast<Eigen::Index>(free.size());
    const auto unit = [&](Eigen::Index i) {
      const double diagonal = std::abs(here.hessian[free[i] * (n + 1)]);
      return diagonal > 0 ? 1 / std::sqrt(diagonal) : 1;
    };
    Eigen::MatrixXd scaled(size, size);
    for (Eigen::Index i = 0; i < size; ++i) {
      for (Eigen::Index k = 0; k < size; ++k)
        scaled(i, k) = here.hessian[free[i] * n + free[k]] * unit(i) * unit(k);
    }
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(scaled);
    for (Eigen::Index k = 0; k < size; ++k) {
      eigenvalues.push_back(solver.eigenvalues()[k]);
      directions.emplace_back(n);
      Eigen::Index leader = 0;
      for (Eigen::Index i = 0; i < size; ++i) {
        directions.back()[free[i]] = solver.eigenvectors()(i, k) * unit(i);
        if (std::abs(solver.eigenvectors()(i, k)) > std::abs(solver.eigenvectors()(leader, k))) leader = i;
      }
      leaders.push_back(free[leader]);
    }
  }

  [[nodiscard]] double lowest() const { return free.empty() ? 1 : eigenvalues[0]; }
};

class Minimiser {
 public:
  explicit Minimiser(const Problem& problem) : problem_(problem), size_(problem.start.size()) {
    best_.values = problem.start;
    best_.value = HUGE_VAL;
    evaluate(problem.start, false);
  }

  Minimum run() {
    best_.covariance.resize(size_ * size_);
    bool needs_descent = true;
    for (int step = 0; std::isfinite(best_.value); ++step) {
      if (needs_descent) descend();
      const Derivatives here = problem_.function(best_.values, true);
      if (!std::ranges::all_of(here.hessian, [](double x) { return std::isfinite(x); })) break;
      const Curvature curvature(here, movable(here));
      const std::vector<double> move = newton_step(here, curvature);
      // Only very near the minimum can a flat direction be told from a shallow one.
      const double wanted = curvature.lowest() < 1e-3 ? 1e-14 : tolerated_distance / 10;
      const bool is_near = best_.distance < wanted && curvature.lowest() > -flat_eigenvalue;
      const bool has_moved = search(move);
      if (is_near || !has_moved || step == most_newton_steps || best_.calls >= problem_.most_calls) {
        best_.has_converged = best_.distance < tolerated_distance && curvature.lowest() > -1e-4;
        invert(curvature);
        break;
      }
      needs_descent = best_.distance > 1e-2 || curvature.lowest() < -1e-3;
    }
    return best_;
  }

 private:
  /// Keeps the best point. With `allow_rounding`, one that is worse by a rounding error counts as better.
  Derivatives evaluate(const std::vector<double>& values, bool allow_rounding) {
    Derivatives result = problem_.function(values, false);
    ++best_.calls;
    if (!std::isfinite(result.value) ||
        !std::ranges::all_of(result.gradient, [](double x) { return std::isfinite(x); })) {
      return {HUGE_VAL, std::vector<double>(size_)};
    }
    if (result.value < best_.value + (allow_rounding ? 1e-9 + 1e-14 * std::abs(best_.value) : 0)) {
      best_.value = result.value;
      best_.values = values;
    }
    return result;
  }

  /// NLopt's variables are in units of the scales.
  static double call_back(unsigned size, const double* scaled, double* gradient, void* data) {
    Minimiser& self = *static_cast<Minimiser*>(data);
    const Problem& problem = self.problem_;
    try {
      std::vector<double> values(size);
      for (unsigned i = 0; i < size; ++i)
        values[i] = std::clamp(scaled[i] * problem.scales[i], problem.low[i], problem.high[i]);
      const Derivatives result = self.evaluate(values, false);
      for (unsigned i = 0; gradient != nullptr && i < size; ++i)
        gradient[i] = result.gradient[i] * problem.scales[i];
      return result.value;
    } catch (...) {
      self.failure_ = std::current_exception();
      nlopt_force_stop(self.library_);
      return HUGE_VAL;
    }
  }

  /// How NLopt ends does not matter: the Hessian judges the best point that it has seen.
  void descend() {
    if (size_ == 0 || best_.calls >= problem_.most_calls) return;
    const std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> owner(nlopt_create(NLOPT_LD_LBFGS, size_),
                                                                  nlopt_destroy);
    library_ = owner.get();
    const auto in_scales = [&](std::vector<double> values) {
      std::ranges::transform(values, problem_.scales, values.begin(), std::divides{});
      return values;
    };
    nlopt_set_min_objective(library_, call_back, this);
    nlopt_set_lower_bounds(library_, in_scales(problem_.low).data());
    nlopt_set_upper_bounds(library_, in_scales(problem_.high).data());
    nlopt_set_ftol_abs(library_, 1e-7);
    nlopt_set_vector_storage(library_, 200);
    nlopt_set_maxeval(library_, problem_.most_calls - best_.calls);
    double value = 0;
    nlopt_optimize(library_, in_scales(best_.values).data(), &value);
    if (failure_) std::rethrow_exception(failure_);
  }

  std::vector<std::size_t> movable(const Derivatives& here) {
    std::vector<std::size_t> free;
    best_.at_bounds.clear();
    for (std::size_t i = 0; i < size_; ++i) {
      if (problem_.low[i] == problem_.high[i]) continue;
      const double bound = here.gradient[i] > 0 ? problem_.low[i] : problem_.high[i];
      (std::abs(best_.values[i] - bound) < 1e-7 * problem_.scales[i] ? best_.at_bounds : free).push_back(i);
    }
    return free;
  }

  /// Goes downhill along every direction, and also sets the estimated distance.
  std::vector<double> newton_step(const Derivatives& here, const Curvature& curvature) {
    std::vector<double> move(size_);
    best_.distance = 0;
    for (std::size_t k = 0; k < curvature.free.size(); ++k) {
      const double eigenvalue = curvature.eigenvalues[k];
      if (std::abs(eigenvalue) < flat_eigenvalue) continue;
      double slope = 0;
      for (std::size_t i = 0; i < size_; ++i) slope += curvature.directions[k][i] * here.gradient[i];
      best_.distance += slope * slope / std::abs(2 * eigenvalue);
      // A saddle point has no slope to follow.
      const double length =
          std::max(std::abs(slope / eigenvalue), eigenvalue < -1e-4 ? 1 / std::sqrt(-eigenvalue) : 0);
      for (std::size_t i = 0; i < size_; ++i)
        move[i] -= std::copysign(length, slope) * curvature.directions[k][i];
    }
    return move;
  }

  bool search(const std::vector<double>& move) {
    const std::vector<double> start = best_.values;
    for (int halvings = 0; halvings < 20; ++halvings) {
      std::vector<double> values(size_);
      for (std::size_t i = 0; i < size_; ++i) {
        values[i] = std::clamp(start[i] + std::ldexp(move[i], -halvings), problem_.low[i], problem_.high[i]);
      }
      if (values == start) return false;
      evaluate(values, true);
      if (best_.values != start) return true;
    }
    return false;
  }

  void invert(const Curvature& curvature) {
    for (std::size_t k = 0; k < curvature.free.size(); ++k) {
      if (curvature.eigenvalues[k] < flat_eigenvalue) {
        best_.undetermined.push_back(curvature.leaders[k]);
        continue;
      }
      const std::vector<double>& direction = curvature.directions[k];
      for (std::size_t i = 0; i < size_ * size_; ++i) {
        best_.covariance[i] += 2 * (direction[i / size_] * direction[i % size_]) / curvature.eigenvalues[k];
      }
    }
  }

  const Problem& problem_;
  std::size_t size_;
  Minimum best_;
  nlopt_opt library_ = nullptr;
  std::exception_ptr failure_;
};

}  // namespace

Minimum minimise(const Problem& problem) { return Minimiser(problem).run(); }

double profile_error(Problem problem, const Minimum& minimum, std::size_t variable, int sign) {
  const std::size_t n = minimum.values.size();
  const double variance = minimum.covariance[variable * (n + 1)];
  const std::vector<double> low = problem.low;
  const std::vector<double> high = problem.high;
  // The root of the rise is nearly linear in the shift. It is below 1 at `inner`, and above at `outer`.
  double inner = 0;
  double outer = HUGE_VAL;
  double shift = std::sqrt(variance);
  for (int attempt = 0; attempt < 30 && variance > 0; ++attempt) {
    for (std::size_t i = 0; i < n; ++i) {
      const double expected =
          minimum.values[i] + sign * shift * minimum.covariance[variable * n + i] / variance;
      problem.start[i] = std::clamp(expected, low[i], high[i]);
    }
    const double held = problem.low[variable] = problem.high[variable] = problem.start[variable];
    shift = std::abs(held - minimum.values[variable]);
    const double root = std::sqrt(std::max(0.0, minimise(problem).value - minimum.value));
    if (std::abs(root - 1) < 1e-3) return sign * shift / root;
    if (root < 1 && (held == low[variable] || held == high[variable])) break;
    (root < 1 ? inner : outer) = shift;
    shift /= std::max(root, 0.25);
    if (shift <= inner || shift >= outer || (attempt > 5 && outer < HUGE_VAL)) shift = (inner + outer) / 2;
  }
  return NAN;
}

}  // namespace ampforge::pwa
