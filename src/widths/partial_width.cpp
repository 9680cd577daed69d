#include "widths/partial_width.hpp"

#include <algorithm>
#include <bit>
#include <numbers>

#include "amplitude/matrix_element.hpp"
#include "backend/program.hpp"
#include "core/error.hpp"
#include "generator/strong_coupling.hpp"
#include "kinematics/four_vector.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::widths {
namespace {

using kinematics::FourVector;
using std::numbers::pi;

struct QuadratureNode {
  double x;  ///< In (0, 1).
  double weight;
};

/// Gauss-Legendre nodes in an angle whose cosine is the variable. That removes the square roots at the edges
/// of phase space, and crowds the nodes there, where the poles are nearest.
std::vector<QuadratureNode> edge_quadrature(int order) {
  std::vector<QuadratureNode> nodes;
  for (int i = 0; i < order; ++i) {
    double root = std::cos(pi * (i + 0.75) / (order + 0.5));
    double slope = 0;
    for (int newton_step = 0; newton_step < 4; ++newton_step) {
      double lower = 1;
      double value = root;
      for (int n = 2; n <= order; ++n)
        lower = std::exchange(value, ((2 * n - 1) * root * value - (n - 1) * lower) / n);
      slope = order * (lower - root * value) / (1 - root * root);
      root -= value / slope;
    }
    const double angle = pi * (1 + root) / 2;
    nodes.push_back(
        {std::pow(std::sin(angle / 2), 2), pi / 2 * std::sin(angle) / ((1 - root * root) * slope * slope)});
  }
  return nodes;
}

/// Weighted points in the parent's rest frame.
struct DecayPoints {
  std::vector<std::array<FourVector, 4>> momenta;  ///< By leg.
  std::vector<double> weights;
};

class DecayIntegrand {
 public:
  DecayIntegrand(const model::Model& model, process::Recursion diagrams)
      : model_(model),
        // Compiling through the system's compiler would take far longer than the integral.
        target_(diagrams.legs.size() == 3 || backend::best_cpu_target() == backend::Target::portable
                    ? backend::Target::interpreter
                    : backend::best_cpu_target()),
        matrix_element_(model, std::move(diagrams)),
        source_(matrix_element_.kernel({.beams_along_z = false}, amplitude::Strategy{})),
        program_(backend::compile(source_.kernel, target_)) {}

  [[nodiscard]] double two_body() const {
    const double p = kinematics::breakup_momentum(mass(0), mass(1), mass(2)).literal();
    const FourVector parent{mass(0), 0, 0, 0};
    const FourVector first{std::hypot(p, mass(1)), p, 0, 0};
    return width({{{parent, first, parent - first}}, {p / (4 * pi * mass(0))}});
  }

  /// The variables are the mass of the pair without `spectator`, and the angle of its decay.
  [[nodiscard]] double three_body(int spectator, int order) const {
    const int first = spectator == 1 ? 2 : 1;
    const int second = 6 - spectator - first;
    const double low = std::pow(mass(first) + mass(second), 2);
    const double range = std::pow(mass(0) - mass(spectator), 2) - low;
    const std::vector<QuadratureNode> nodes = edge_quadrature(order);
    DecayPoints points;
    for (const QuadratureNode& outer : nodes) {
      const double pair_mass = std::sqrt(low + range * outer.x);
      const double p = kinematics::breakup_momentum(mass(0), pair_mass, mass(spectator)).literal();
      const double q = kinematics::breakup_momentum(pair_mass, mass(first), mass(second)).literal();
      const FourVector pair{std::hypot(p, pair_mass), p, 0, 0};
      const double weight =
          outer.weight * range / (2 * pi) * p / (4 * pi * mass(0)) * q / (4 * pi * pair_mass);
      for (const QuadratureNode& inner : nodes) {
        const double along = q * (1 - 2 * inner.x);
        const double across = 2 * q * std::sqrt(inner.x * (1 - inner.x));
        std::array<FourVector, 4>& momenta = points.momenta.emplace_back();
        momenta[0] = {mass(0), 0, 0, 0};
        momenta[spectator] = {std::hypot(p, mass(spectator)), -p, 0, 0};
        momenta[first] = boost_from_rest({std::hypot(q, mass(first)), along, across, 0}, pair, pair_mass);
        momenta[second] = boost_from_rest({std::hypot(q, mass(second)), -along, -across, 0}, pair, pair_mass);
        points.weights.push_back(weight * inner.weight);
      }
    }
    return width(points);
  }

  /// The leg that is outside the propagator which varies most over phase space.
  [[nodiscard]] int best_spectator() const {
    const process::Recursion& recursion = matrix_element_.recursion();
    std::pair<double, int> best{0, 1};
    for (const process::Current& current : recursion.currents) {
      if (current.joins.empty() || current.amputated) continue;
      const process::Resonance line = recursion.s_channel(model_, current);
      const int spectator = std::countr_one(line.subset | 1U);
      const auto distance = [&](double pair_mass) {
        const double pole = model_.mass(line.particle);
        return std::hypot(pair_mass * pair_mass - pole * pole, pole * model_.width(line.particle));
      };
      const double ratio =
          distance(mass(0) - mass(spectator)) / distance(mass(1) + mass(2) + mass(3) - mass(spectator));
      best = std::max(best, {std::abs(std::log(ratio)), spectator});
    }
    return best.second;
  }

  [[nodiscard]] std::string name() const {
    return process::describe(model_, matrix_element_.recursion().legs);
  }

 private:
  [[nodiscard]] double mass(int leg) const {
    return model_.mass(matrix_element_.recursion().legs[leg].particle);
  }

  [[nodiscard]] double width(const DecayPoints& points) const {
    using amplitude::Columns;
    const Columns columns = matrix_element_.columns();
    const std::size_t count = points.weights.size();
    backend::Queue queue(target_);
    backend::Batch inputs(target_, columns.inputs(), count);
    backend::Batch results(target_, Columns::outputs, count);
    for (int leg = 0; leg < columns.legs; ++leg) {
      for (std::size_t i = 0; i < count; ++i) {
        const FourVector& p = points.momenta[i][leg];
        for (int mu = 0; const graph::Real& component : {p.e, p.x, p.y, p.z}) {
          inputs.column(Columns::momentum(leg, mu++))[i] = component.literal();
        }
      }
    }
    const double alpha_s =
        model_.alpha_s == 0 ? 0 : generator::two_loop_alpha_s(model_.alpha_s, mass(0)).literal();
    std::ranges::fill(inputs.column(columns.alpha_s()), alpha_s);
    program_->launch(queue, count, {{&inputs, &results}, {}, source_.parameters});
    double sum = 0;
    for (std::size_t i = 0; i < count; ++i) sum += points.weights[i] * results.column(Columns::value)[i];
    if (!std::isfinite(sum)) throw InputError("the width of {} is not finite; check the param card", name());
    return sum / (2 * mass(0));
  }

  const model::Model& model_;
  backend::Target target_;
  amplitude::MatrixElement matrix_element_;
  amplitude::MatrixElementKernel source_;
  std::shared_ptr<const backend::Program> program_;
};

}  // namespace

double partial_width(const model::Model& model, process::Recursion diagrams, double tolerance) {
  if (diagrams.closings.empty()) return 0;
  const bool is_two_body = diagrams.legs.size() == 3;
  const DecayIntegrand integrand(model, std::move(diagrams));
  if (is_two_body) return integrand.two_body();

  constexpr int first_order = 8;
  constexpr int last_order = 512;
  const int spectator = integrand.best_spectator();
  double value = integrand.three_body(spectator, first_order);
  for (int order = 2 * first_order; order <= last_order; order *= 2) {
    const double previous = std::exchange(value, integrand.three_body(spectator, order));
    const double change = std::abs(value - previous);
    if (change <= std::max(tolerance, (order < last_order ? 1e-4 : 1e-2) * value)) return value;
  }
  throw InputError(
      "the width of {} does not converge, as a propagator without a width reaches its pole; give that "
      "particle one",
      integrand.name());
}

}  // namespace ampforge::widths
