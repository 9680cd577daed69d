#include "pwa/fit/fitter.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/error.hpp"
#include "sampling/random.hpp"

namespace ampforge::pwa {
namespace {

enum Stream : std::uint8_t { starts = 1, replicas = 2 };

/// The events that an amplitude alone would give for |V| = 1.
double events_per_unit(ReactionLikelihood& part, std::size_t index, const std::vector<double>& point) {
  const std::vector<Amplitude>& amplitudes = part.reaction().amplitudes;
  const Amplitude& amplitude = amplitudes[index];
  const double scale = amplitude.scale_variable ? point[*amplitude.scale_variable] : amplitude.scale;
  return scale * scale *
         std::abs(part.integrator().initial().accepted[index * (amplitudes.size() + 1)].real());
}

}  // namespace

Scan::Scan(const Configuration& configuration, const std::string& parameter) {
  if (!configuration.parameters.contains(parameter))
    throw InputError("{} uses no parameter {}", configuration.file, parameter);
  variable = configuration.parameters.at(parameter);
  for (const Line& line : configuration.lines) {
    if (line.keyword != "parScan" || line.word(0) != parameter) continue;
    Warnings ignored;
    const double low = line.number(1, ignored);
    const double step = line.number(3, ignored);
    const double steps = (line.number(2, ignored) - low) / step;
    if (!(steps >= 0 && steps < 1e5))
      line.fail("the step must lead from the first value to the second in under 100000 steps");
    values.clear();
    for (int i = 0; i <= steps + 1e-9; ++i) values.push_back(low + i * step);
  }
  if (values.empty()) {
    throw InputError("{} needs the lines 'keyword parScan 4 4' and 'parScan {} LOW HIGH STEP'",
                     configuration.file, parameter);
  }
}

Minimum Fitter::at_start() const {
  Minimum start{likelihood_.varying_values(likelihood_.model().configuration().starting_values())};
  start.value = likelihood_.at(start.values).value;
  start.covariance.resize(start.values.size() * start.values.size());
  if (std::isfinite(start.value)) return start;
  for (const ReactionLikelihood& reaction : likelihood_.reactions()) reaction.check_start();
  throw InputError("{}: -2 ln L is {} at the starting values", likelihood_.model().configuration().file,
                   start.value);
}

Problem Fitter::problem(const std::vector<double>& start) const {
  Problem result{[this](std::span<const double> values, bool with_hessian) {
                   return likelihood_.at(values, with_hessian);
                 },
                 likelihood_.varying_values(start)};
  result.most_calls = most_calls_;
  // Half the curvature. For a coefficient the integrals give it; a parameter takes a difference of gradients.
  std::vector<double> stiffness(start.size());
  for (ReactionLikelihood& part : likelihood_.reactions()) {
    for (std::size_t a = 0; a < part.reaction().amplitudes.size(); ++a) {
      const std::size_t coefficient = part.reaction().amplitudes[a].coefficient;
      stiffness[coefficient + 1] = stiffness[coefficient] += events_per_unit(part, a, start);
    }
  }
  const Configuration& configuration = likelihood_.model().configuration();
  std::vector<double> gradient;
  for (std::size_t i = 0; i < result.start.size(); ++i) {
    const std::size_t index = likelihood_.varying()[i];
    const Variable& variable = configuration.variables[index];
    if (configuration.parameters.contains(variable.name)) {
      if (gradient.empty()) gradient = likelihood_.at(result.start).gradient;
      std::vector<double> moved = result.start;
      const double step = 1e-5 * std::max(std::abs(moved[i]), 0.01);
      moved[i] += step;
      stiffness[index] = std::abs(likelihood_.at(moved).gradient[i] - gradient[i]) / (2 * step);
    }
    result.scales.push_back(
        stiffness[index] > 0 && std::isfinite(stiffness[index]) ? 1 / std::sqrt(stiffness[index]) : 1);
    result.low.push_back(variable.low);
    result.high.push_back(variable.high);
  }
  return result;
}

Minimum Fitter::fit(const std::vector<double>& start, std::optional<std::size_t> held) const {
  Problem posed = problem(start);
  for (std::size_t i = 0; i < posed.start.size(); ++i) {
    if (likelihood_.varying()[i] == held) posed.low[i] = posed.high[i] = posed.start[i];
  }
  return minimise(posed);
}

std::vector<double> Fitter::random_start(std::uint64_t seed, std::uint64_t index) const {
  constexpr double largest_share = 0.5;
  const Configuration& configuration = likelihood_.model().configuration();
  std::vector<double> point = configuration.starting_values();
  sampling::RandomStream random(seed, starts, index);
  for (const Line& line : configuration.lines) {
    if (line.keyword != "parRange" || !configuration.parameters.contains(line.word(0))) continue;
    const std::size_t place = configuration.parameters.at(line.word(0));
    const Variable& variable = configuration.variables[place];
    Warnings ignored;
    const double drawn = std::lerp(line.number(1, ignored), line.number(2, ignored), random().literal());
    if (!variable.fixed) point[place] = std::clamp(drawn, variable.low, variable.high);
  }
  for (ReactionLikelihood& part : likelihood_.reactions()) {
    for (std::size_t a = 0; a < part.reaction().amplitudes.size(); ++a) {
      const Amplitude& amplitude = part.reaction().amplitudes[a];
      const double per_unit = events_per_unit(part, a, point);
      if (configuration.variables[amplitude.coefficient].fixed || per_unit == 0) continue;
      const double size = std::sqrt(largest_share * random().literal() * std::abs(part.signal()) / per_unit);
      const double angle = amplitude.is_real ? 0 : 2 * std::numbers::pi * random().literal();
      point[amplitude.coefficient] = size * std::cos(angle);
      point[amplitude.coefficient + 1] = size * std::sin(angle);
    }
  }
  return point;
}

Results Fitter::bootstrap(const std::vector<double>& start, std::uint64_t seed, std::uint64_t index) const {
  sampling::RandomStream random(seed, replicas, index);
  const auto restore = [&] {
    for (ReactionLikelihood& part : likelihood_.reactions()) part.resample(0);
  };
  try {
    for (ReactionLikelihood& part : likelihood_.reactions())
      part.resample(1 + static_cast<std::uint32_t>(random().literal() * 4e9));
    Results results(likelihood_, fit(start));
    restore();
    return results;
  } catch (...) {
    restore();
    throw;
  }
}

std::vector<std::array<double, 2>> Fitter::profile_errors(const Minimum& minimum) const {
  const Problem posed = problem(likelihood_.all_values(minimum.values));
  std::vector<std::array<double, 2>> errors;
  for (std::size_t i = 0; i < minimum.values.size(); ++i) {
    errors.push_back({profile_error(posed, minimum, i, -1), profile_error(posed, minimum, i, 1)});
  }
  return errors;
}

std::string Fitter::fault(const Minimum& minimum, int least_status) const {
  if (!std::isfinite(minimum.value)) return "-2 ln L is not finite at its start";
  if (!minimum.has_converged) {
    return fmt::format(
        "it found no minimum in {} calls (estimated distance {:.2g}); try other starts with -r, or more "
        "calls with -m",
        minimum.calls, minimum.distance);
  }
  if (minimum.matrix_status() >= least_status) return "";
  std::string names;
  for (const std::size_t i : minimum.undetermined)
    names += " " + likelihood_.model().configuration().variables[likelihood_.varying()[i]].name;
  return fmt::format(
      "the data leave {} direction{} undetermined, mostly along{}; make one V of each coherent sum real, or "
      "accept that with -e 2",
      minimum.undetermined.size(), minimum.undetermined.size() == 1 ? "" : "s", names);
}

}  // namespace ampforge::pwa
