#include "generator/invariance.hpp"

#include <cmath>
#include <numeric>
#include <random>
#include <set>

#include "core/error.hpp"
#include "generator/given_points.hpp"
#include "kinematics/rambo.hpp"
#include "process/recipe.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::generator {
namespace {

constexpr int checked_points = 8;

/// The tests of one production or decay.
class StageCheck {
 public:
  StageCheck(const model::Model& model, process::SharedRecipe recipe, const CheckRequest& request)
      : model_(model), recipe_(std::move(recipe)), request_(request) {}

  CheckRow run() {
    CheckRow row{describe(model_, *recipe_)};
    if (!draw_points()) {
      row.skipped = "is below its threshold";
      return row;
    }
    const amplitude::MatrixElement matrix_element(model_, build_recursion(model_, recipe_));
    values_ = evaluate(matrix_element, points_);
    // What is zero in exact arithmetic is rounding noise, which no symmetry keeps.
    const double noise = 1e-28 * std::pow(energy_, 8 - 2 * static_cast<double>(recipe_->legs.size()));
    if (size_of(values_) <= noise) {
      row.skipped = "vanishes";
      return row;
    }
    if (request_.gauge) row.gauge = ward_ratio(matrix_element);
    if (request_.lorentz) row.lorentz = deviation(evaluate(matrix_element, in_another_frame()));
    if (request_.permutation) row.permutation = deviation(with_legs_reversed());
    return row;
  }

 private:
  using Vectors = std::vector<kinematics::FourVector>;

  static double size_of(const std::vector<double>& values) {
    return std::accumulate(values.begin(), values.end(), 0.0,
                           [](double sum, double x) { return sum + std::abs(x); });
  }

  bool draw_points() {
    std::vector<graph::Real> masses;
    std::array<double, 2> sums{};  // Of the final and the incoming masses.
    for (const process::Leg& leg : recipe_->legs) {
      sums[leg.incoming ? 1 : 0] += model_.mass(leg.particle);
      if (!leg.incoming) masses.emplace_back(model_.mass(leg.particle));
    }
    const bool is_decay = recipe_->incoming() == 1;
    energy_ = request_.energy.value_or(std::max({1000.0, 2 * sums[0], 2 * sums[1]}));
    if (is_decay || masses.size() == 1) energy_ = sums[is_decay ? 1 : 0];
    if ((masses.size() > 1 && energy_ <= sums[0]) || (!is_decay && energy_ <= sums[1])) return false;

    Vectors beams{{energy_, 0, 0, 0}};
    if (!is_decay) {
      const double first = model_.mass(recipe_->legs[0].particle);
      const double second = model_.mass(recipe_->legs[1].particle);
      const double p = kinematics::breakup_momentum(energy_, first, second).literal();
      beams = {{std::hypot(first, p), 0, 0, p}, {std::hypot(second, p), 0, 0, -p}};
    }
    std::mt19937_64 engine(request_.seed);
    for (int point = 0; point < checked_points; ++point) {
      std::vector<graph::Real> uniform(4 * masses.size());
      for (graph::Real& number : uniform) number = std::generate_canonical<double, 53>(engine);
      const Vectors finals = masses.size() == 1 ? Vectors{{energy_, 0, 0, 0}}
                                                : kinematics::rambo(energy_, masses, uniform).momenta;
      points_.insert(points_.end(), beams.begin(), beams.end());
      points_.insert(points_.end(), finals.begin(), finals.end());
    }
    return true;
  }

  [[nodiscard]] std::vector<double> evaluate(const amplitude::MatrixElement& matrix_element,
                                             const Vectors& points, std::optional<int> ward_leg = {}) const {
    std::vector<double> momenta;
    for (const kinematics::FourVector& p : points)
      momenta.insert(momenta.end(), {p.e.literal(), p.x.literal(), p.y.literal(), p.z.literal()});
    return evaluate_points(model_, matrix_element, momenta, request_.device, {.ward_leg = ward_leg});
  }

  /// An interference can pass through zero, so no value counts for much less than the mean.
  [[nodiscard]] double deviation(const std::vector<double>& others) const {
    const double floor = 1e-3 * size_of(values_) / checked_points;
    double largest = 0;
    for (std::size_t i = 0; i < others.size(); ++i)
      largest = std::max(largest, std::abs(others[i] - values_[i]) / std::max(std::abs(values_[i]), floor));
    return largest;
  }

  [[nodiscard]] std::optional<double> ward_ratio(const amplitude::MatrixElement& matrix_element) const {
    const std::vector<process::Leg>& legs = recipe_->legs;
    std::optional<double> largest;
    for (auto leg = legs.begin(); leg != legs.end(); ++leg) {
      const model::Particle& particle = model_.particles[leg->particle];
      if (particle.spin != 3 || particle.mass != model::no_parameter || std::ranges::find(legs, *leg) != leg)
        continue;
      const std::vector<double> ward =
          evaluate(matrix_element, points_, static_cast<int>(leg - legs.begin()));
      largest = std::max(largest.value_or(0), std::sqrt(size_of(ward) / size_of(values_)));
    }
    return largest;
  }

  /// Two boosts in different directions, which also make a rotation.
  [[nodiscard]] Vectors in_another_frame() const {
    Vectors moved = points_;
    for (const auto& [x, y, z] : {std::array{0.5, -0.3, 0.4}, std::array{-0.2, 0.7, 0.3}}) {
      const kinematics::FourVector frame{std::sqrt(1 + x * x + y * y + z * z), x, y, z};
      for (kinematics::FourVector& p : moved) p = boost_from_rest(p, frame, 1);
    }
    return moved;
  }

  /// The diagrams are found anew, and each is then evaluated from other ends.
  [[nodiscard]] std::vector<double> with_legs_reversed() const {
    const auto reverse = [&](auto first) {
      std::reverse(first, first + recipe_->incoming());
      std::reverse(first + recipe_->incoming(), first + std::ssize(recipe_->legs));
    };
    const auto recipe = std::make_shared<process::Recipe>(*recipe_);
    reverse(recipe->legs.begin());
    Vectors points = points_;
    for (auto point = points.begin(); point != points.end(); point += std::ssize(recipe->legs))
      reverse(point);
    return evaluate({model_, build_recursion(model_, recipe)}, points);
  }

  const model::Model& model_;
  process::SharedRecipe recipe_;
  const CheckRequest& request_;
  double energy_ = 0;
  Vectors points_;
  std::vector<double> values_;
};

/// Each production and decay once, without decays and polarisations.
std::vector<process::SharedRecipe> stages_to_check(const model::Model& model,
                                                   std::span<const process::Definition> definitions) {
  std::vector<process::SharedRecipe> whole;
  for (const process::Group& group : group_subprocesses(model, definitions))
    whole.push_back(group.recursion.recipe);
  std::vector<process::SharedRecipe> stages;
  std::set<std::pair<std::string, const process::Selection*>> seen;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    const auto stage = std::make_shared<process::Recipe>(*whole[i]);
    for (process::SharedRecipe& decay : stage->decays) {
      if (decay) whole.push_back(std::exchange(decay, nullptr));
    }
    for (process::Leg& leg : stage->legs) leg.helicities.clear();
    if (seen.emplace(describe(model, *stage), stage->selection.get()).second) stages.push_back(stage);
  }
  return stages;
}

std::string check_table(const std::vector<CheckRow>& rows) {
  const auto cell = [](std::optional<double> value) { return value ? fmt::format("{:.1e}", *value) : "-"; };
  constexpr const char* format = "{:8} {:8} {:12} {:7} {}\n";
  std::string table = fmt::format(format, "gauge", "Lorentz", "permutation", "result", "subprocess");
  for (const CheckRow& row : rows) {
    const std::string_view result = row.passed() ? "passed" : "FAILED";
    table += fmt::format(
        format, cell(row.gauge), cell(row.lorentz), cell(row.permutation),
        row.skipped.empty() ? result : "skipped",
        row.skipped.empty() ? row.subprocess : fmt::format("{}  ({})", row.subprocess, row.skipped));
  }
  return table;
}

}  // namespace

bool CheckRow::passed() const {
  return gauge.value_or(0) < tolerance && lorentz.value_or(0) < tolerance &&
         permutation.value_or(0) < tolerance;
}

CheckReport check_process(const model::Model& model, std::span<const process::Definition> definitions,
                          const CheckRequest& request) {
  model::Model stable = model;
  for (model::Particle& particle : stable.particles) {
    // Complex masses are gauge invariant as they stand, and only together with the couplings that hold them.
    if (!model.complex_mass_scheme) particle.width = model::no_parameter;
  }
  CheckReport report;
  int tested = 0;
  int failed = 0;
  for (const process::SharedRecipe& stage : stages_to_check(stable, definitions)) {
    const CheckRow& row = report.rows.emplace_back(StageCheck(stable, stage, request).run());
    tested += row.skipped.empty() ? 1 : 0;
    failed += row.passed() ? 0 : 1;
  }
  if (tested == 0)
    throw InputError("nothing can be tested: '{}' {}", report.rows[0].subprocess, report.rows[0].skipped);
  report.passed = failed == 0;
  report.text = check_table(report.rows) +
                fmt::format("{} of {} passed, to {:.0e}\n", tested - failed, tested, CheckRow::tolerance);
  return report;
}

}  // namespace ampforge::generator
