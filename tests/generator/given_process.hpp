#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>

#include "generator/compiled_matrix_element.hpp"
#include "kinematics/rambo.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::invariants {

using amplitude::Columns;
using amplitude::Options;
using amplitude::Strategy;
using kinematics::FourVector;
using kinematics::Real;
using Point = std::vector<FourVector>;
using Numbers = std::vector<double>;

inline const model::Model& built_in(const std::string& name) {
  static std::map<std::string, model::Model> models;
  if (!models.contains(name)) models.emplace(name, model::load_model(name));
  return models.at(name);
}

/// How a matrix element is evaluated.
struct Way {
  Options options;
  std::optional<Strategy> strategy;
  backend::Target target = backend::best_cpu_target();
};

struct Results {
  Numbers values, unstable;
  /// If Options::selects: what was drawn for each point.
  std::vector<std::vector<int>> helicities;
  std::vector<amplitude::ColourTags> flows;
};

/// One subprocess. Widths break gauge invariance, so by default there are none.
class GivenProcess {
 public:
  explicit GivenProcess(const std::string& text, const std::string& model_name = "sm-no_widths")
      : model_(built_in(model_name)),
        matrix_element_(model_, single_subprocess(model_, process::parse_process(model_, text))) {}

  [[nodiscard]] const std::vector<process::Leg>& legs() const { return matrix_element_.recursion().legs; }
  [[nodiscard]] const model::Particle& particle(std::size_t leg) const {
    return model_.particles[legs()[leg].particle];
  }
  [[nodiscard]] double mass(std::size_t leg) const { return model_.value(particle(leg).mass); }

  /// Seeded RAMBO points in the rest frame. A decay ignores the `energy` [GeV].
  [[nodiscard]] std::vector<Point> points(int count, double energy = 1200) const {
    const bool decay = !legs()[1].incoming;
    const Real p = kinematics::breakup_momentum(energy, mass(0), mass(1));
    const Point beams =
        decay ? Point{{mass(0), 0, 0, 0}} : Point{on_shell(0, 0, 0, p), on_shell(1, 0, 0, -p)};
    std::vector<Real> masses;
    for (std::size_t leg = beams.size(); leg < legs().size(); ++leg) masses.emplace_back(mass(leg));
    std::mt19937_64 engine(1);
    std::vector<Point> all(count, beams);
    for (Point& point : all) {
      std::vector<Real> uniform(4 * masses.size());
      for (Real& number : uniform) number = std::generate_canonical<double, 53>(engine);
      for (const FourVector& made : kinematics::rambo(decay ? mass(0) : energy, masses, uniform).momenta)
        point.push_back(made);
    }
    return all;
  }

  [[nodiscard]] FourVector on_shell(std::size_t leg, const Real& x, const Real& y, const Real& z) const {
    return {sqrt(x * x + y * y + z * z + mass(leg) * mass(leg)), x, y, z};
  }

  /// The numbers that choose helicities and flows are spread evenly over the points.
  [[nodiscard]] Results evaluate(const std::vector<Point>& points, const Way& way = {}) const {
    const generator::CompiledMatrixElement compiled(matrix_element_, way.options, way.target,
                                                    {.strategy = way.strategy});
    const Columns columns = matrix_element_.columns();
    const std::size_t count = points.size();
    backend::Queue queue(way.target);
    backend::Batch in(way.target, columns.inputs(), count);
    backend::Batch out(way.target, Columns::outputs, count);
    for (std::size_t i = 0; i < count; ++i) {
      for (int column = 0; const FourVector& p : points[i]) {
        for (const Real& component : {p.e, p.x, p.y, p.z}) in.column(column++)[i] = component.literal();
      }
      in.column(columns.alpha_s())[i] = model_.alpha_s;
      in.column(columns.helicity_choice())[i] = in.column(columns.flow_choice())[i] =
          (static_cast<double>(i) + 0.5) / static_cast<double>(count);
    }
    in.upload(queue, count);
    compiled.launch(queue, count, in, out);
    out.download(queue, count);

    Results results;
    for (std::size_t i = 0; i < count; ++i) {
      results.values.push_back(out.column(Columns::value)[i]);
      results.unstable.push_back(out.column(Columns::unstable)[i]);
      if (!way.options.selects) continue;
      const auto index = [&](int column) { return static_cast<std::size_t>(out.column(column)[i]); };
      results.helicities.push_back(compiled.source().helicities.at(index(Columns::helicity)));
      results.flows.push_back(compiled.source().flows.at(index(Columns::flow)));
    }
    return results;
  }

  [[nodiscard]] Numbers operator()(const std::vector<Point>& points, const Way& way = {}) const {
    return evaluate(points, way).values;
  }

 private:
  const model::Model& model_;
  amplitude::MatrixElement matrix_element_;
};

/// `tolerance` is relative, and the expected values must be positive.
inline void expect_close(const Numbers& values, const Numbers& expected, double tolerance = 1e-9) {
  ASSERT_EQ(values.size(), expected.size());
  for (std::size_t i = 0; i < values.size(); ++i) {
    EXPECT_GT(expected[i], 0) << "at point " << i;
    EXPECT_NEAR(values[i] / expected[i], 1, tolerance) << "at point " << i;
  }
}

}  // namespace ampforge::invariants
