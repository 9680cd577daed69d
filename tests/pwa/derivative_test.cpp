#include "graph/derivative.hpp"

#include "helpers.hpp"
#include "pwa/fit/fitter.hpp"
#include "support/run_kernel.hpp"

namespace ampforge::pwa {
namespace {

Real every_operation(const Real& x, const Real& y) {
  return atan2(x, y) * sin(x * y) - cos(x) / sqrt(y) + exp(-x) * log(y) + abs(x - y) * min(x, y) +
         max(3 * x, y) * floor(4 * y) + select(x < y, x * x, 2 * y);
}

TEST(Derivative, MatchesDifferencesForEveryOperation) {
  graph::Trace trace;
  const std::vector variables{trace.input(0, 0), trace.input(0, 1)};
  const std::vector<Real> slopes = gradient(every_operation(variables[0], variables[1]), variables);
  for (int i = 0; i < 2; ++i) trace.output(1, i, slopes[i]);
  const testing::Columns points{{0.2, 1.4, 0.5}, {0.9, 0.6, 1.1}};
  const testing::Columns found = testing::run_kernel(trace.kernel(), backend::best_cpu_target(), points, 2);
  for (std::size_t i = 0; i < 3; ++i) {
    const auto at = [&](double dx, double dy) {
      return every_operation(points[0][i] + dx, points[1][i] + dy).literal();
    };
    EXPECT_NEAR(found[0][i], (at(1e-6, 0) - at(-1e-6, 0)) / 2e-6, 1e-7);
    EXPECT_NEAR(found[1][i], (at(0, 1e-6) - at(0, -1e-6)) / 2e-6, 1e-7);
  }
}

TEST(Likelihood, DerivativesMatchDifferencesOnEveryDevice) {
  const InDataFolder place("fit");
  const Model model(read_configuration("combined.cfg"), load_classes());
  for (const backend::Target target : backend::available_targets()) {
    if (target == backend::Target::interpreter && target != backend::best_cpu_target()) continue;
    Likelihood likelihood(model, target);
    const std::vector<double> start = likelihood.varying_values(model.configuration().starting_values());
    const Derivatives exact = likelihood.at(start, true);
    EXPECT_NEAR(exact.value, 825.030336532000888, 825e-10);
    for (std::size_t i = 0; i < start.size(); ++i) {
      const double step = 1e-6 * std::abs(start[i]);
      const auto shifted = [&](double by) {
        std::vector<double> values = start;
        values[i] += by;
        return likelihood.at(values);
      };
      const Derivatives up = shifted(step);
      const Derivatives down = shifted(-step);
      EXPECT_NEAR(exact.gradient[i], (up.value - down.value) / (2 * step),
                  1e-5 * std::abs(exact.gradient[i]) + 1e-5);
      for (std::size_t k = 0; k < start.size(); ++k) {
        const double curvature = exact.hessian[i * start.size() + k];
        EXPECT_NEAR(curvature, (up.gradient[k] - down.gradient[k]) / (2 * step),
                    1e-5 * std::abs(curvature) + 1e-6);
      }
    }
  }
}

TEST(Minimiser, LeavesASaddleAndStopsAtABound) {
  // (x^2 - 1)^2 + (y - 3)^2, from x = 0 and with y at most 2.
  const auto function = [](std::span<const double> v, bool /*with_hessian*/) {
    return Derivatives{std::pow(v[0] * v[0] - 1, 2) + std::pow(v[1] - 3, 2),
                       {4 * v[0] * (v[0] * v[0] - 1), 2 * (v[1] - 3)},
                       {12 * v[0] * v[0] - 4, 0, 0, 2}};
  };
  const Minimum minimum = minimise({function, {0, 0}, {-9, -9}, {9, 2}, {1, 1}});
  EXPECT_EQ(minimum.matrix_status(), 3);
  EXPECT_NEAR(std::abs(minimum.values[0]), 1, 1e-4);
  EXPECT_NEAR(minimum.covariance[0], 0.25, 1e-2);
  EXPECT_THAT(minimum.at_bounds, ::testing::ElementsAre(1));
}

}  // namespace
}  // namespace ampforge::pwa
