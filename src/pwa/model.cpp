#include "pwa/model.hpp"

#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::pwa {
namespace {

template <class Function>
Function find_class(const std::map<std::string, Function>& classes, const Line& line) {
  if (const auto found = classes.find(line.keyword); found != classes.end()) return found->second;
  std::vector<std::string> names;
  for (const auto& known : classes) names.push_back(known.first);
  line.fail(
      fmt::format("there is no such class{}; --plug-in adds your own", suggestion(line.keyword, names)));
}

/// The amplitudes that have each ordering. Tracing one ordering at a time keeps few values alive.
std::map<Ordering, std::vector<std::size_t>> amplitudes_by_ordering(const Reaction& reaction) {
  std::map<Ordering, std::vector<std::size_t>> result;
  for (std::size_t i = 0; i < reaction.amplitudes.size(); ++i) {
    for (const Ordering& ordering : reaction.amplitudes[i].orderings) result[ordering].push_back(i);
  }
  return result;
}

/// With its constant factors multiplied in, so that a fit does that once for each event.
Complex unscaled(const Complex& value) { return {with_unit_scale(value.re), with_unit_scale(value.im)}; }

double symmetry_factor(const Amplitude& amplitude) { return 1 / std::sqrt(amplitude.orderings.size()); }

}  // namespace

Model::Model(Configuration configuration, Classes classes)
    : configuration_(std::move(configuration)),
      classes_(std::move(classes)),
      notes_{configuration_.warnings} {
  for (const Reaction& reaction : configuration_.reactions) static_cast<void>(resonances(reaction));
  const std::vector<double> values = configuration_.starting_values();
  static_cast<void>(penalty(std::vector<Real>(values.begin(), values.end())));
}

Complex Model::factor(const Reaction& reaction, const Line& line, const Point& point,
                      const Ordering& ordering, std::vector<Resonance>* resonances) const {
  const Arguments::Context context{configuration_, point.variables, notes_,
                                   point.table ? &*point.table : nullptr, &reaction};
  return find_class(classes_.factors, line)({line, context}, {point.momenta, ordering, line, resonances});
}

Point Model::traced_point(graph::Trace& trace, std::size_t particles,
                          std::span<const std::size_t> varying) const {
  const std::vector<double> values = configuration_.starting_values();
  Point point{{}, {values.begin(), values.end()}, trace.table(0)};
  for (int i = 0; point.momenta.size() < particles; i += 4) {
    point.momenta.push_back(
        {trace.input(0, i), trace.input(0, i + 1), trace.input(0, i + 2), trace.input(0, i + 3)});
  }
  for (std::size_t i = 0; i < varying.size(); ++i)
    point.variables[varying[i]] = trace.parameter(static_cast<int>(i));
  return point;
}

std::vector<std::vector<Resonance>> Model::resonances(const Reaction& reaction) const {
  graph::Trace trace;
  const Point point = traced_point(trace, reaction.particles.size());
  constexpr std::size_t most_operations = 20'000'000;
  std::vector<std::vector<Resonance>> result;
  for (const Amplitude& amplitude : reaction.amplitudes) {
    for (const Ordering& ordering : amplitude.orderings) {
      result.emplace_back();
      for (const Line& line : amplitude.factors)
        static_cast<void>(factor(reaction, line, point, ordering, &result.back()));
      if (trace.block().nodes().size() > most_operations) {
        throw InputError("{}: {} needs more than {} operations for each event", reaction.place, reaction.name,
                         most_operations);
      }
    }
  }
  return result;
}

std::vector<Complex> Model::amplitudes(const Reaction& reaction, const Point& point) const {
  std::vector<Complex> result(reaction.amplitudes.size());
  for (const auto& [ordering, indices] : amplitudes_by_ordering(reaction)) {
    for (const std::size_t i : indices) {
      Complex product = symmetry_factor(reaction.amplitudes[i]);
      for (const Line& line : reaction.amplitudes[i].factors)
        product *= factor(reaction, line, point, ordering);
      result[i] += product;
    }
  }
  return result;
}

Real Model::intensity(const Reaction& reaction, const Point& point) const {
  std::map<std::string, int> uses;
  for (const Amplitude& amplitude : reaction.amplitudes) {
    for (const Line& line : amplitude.factors) ++uses[line.text()];
  }
  std::vector<Complex> sums(reaction.sums.size());
  std::vector<Complex> symmetrised(reaction.amplitudes.size());
  for (const auto& [ordering, indices] : amplitudes_by_ordering(reaction)) {
    for (const std::size_t i : indices) {
      const Amplitude& amplitude = reaction.amplitudes[i];
      // V goes with the factors that other amplitudes have too: several sums then share that product, and a
      // fit keeps each such factor once for each event.
      Complex common = symmetry_factor(amplitude);
      Complex own = 1;
      for (const Line& line : amplitude.factors) {
        (uses[line.text()] > 1 ? common : own) *= factor(reaction, line, point, ordering);
      }
      const Complex coefficient = production_coefficient(amplitude, point.variables);
      const bool varies = !coefficient.re.is_literal() || !coefficient.im.is_literal();
      if (varies && amplitude.orderings.size() > 1) {
        symmetrised[i] = multiply_add(common, own, symmetrised[i]);
      } else if (varies) {
        sums[amplitude.sum] =
            multiply_add(coefficient * unscaled(common), unscaled(own), sums[amplitude.sum]);
      } else {
        sums[amplitude.sum] = multiply_add(coefficient * common, own, sums[amplitude.sum]);
      }
    }
  }
  for (std::size_t i = 0; i < symmetrised.size(); ++i) {
    const Amplitude& amplitude = reaction.amplitudes[i];
    sums[amplitude.sum] = multiply_add(production_coefficient(amplitude, point.variables),
                                       unscaled(symmetrised[i]), sums[amplitude.sum]);
  }
  Real total;
  for (const Complex& sum : sums) total = total + square(sum.re) + square(sum.im);
  return total;
}

Real Model::penalty(std::span<const Real> variables) const {
  Real total;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (const auto& prior = configuration_.variables[i].prior)
      total += square((variables[i] - prior->mean) / prior->sigma);
  }
  const Arguments::Context context{configuration_, variables, notes_, nullptr,
                                   &configuration_.reactions.front()};
  for (const Line& line : configuration_.penalties)
    total += find_class(classes_.penalties, line)({line, context});
  return total;
}

void Model::explain_failure(const Reaction& reaction, const Point& point, const std::string& event) const {
  try {
    for (const Amplitude& amplitude : reaction.amplitudes) {
      for (const Ordering& ordering : amplitude.orderings) {
        for (const Line& line : amplitude.factors) {
          if (std::isfinite(norm(factor(reaction, line, point, ordering)).literal())) continue;
          line.fail("its value is not finite; check the order of the particles, as E px py pz each");
        }
      }
    }
  } catch (const InputError& error) {
    throw InputError("{}: {}", event, error.what());
  }
  throw InputError("{}: the intensity of {} is zero or not finite; check the initialize lines", event,
                   reaction.name);
}

Complex production_coefficient(const Amplitude& amplitude, std::span<const Real> variables) {
  return Complex(variables[amplitude.coefficient], variables[amplitude.coefficient + 1]) *
         (amplitude.scale_variable ? variables[*amplitude.scale_variable] : amplitude.scale);
}

}  // namespace ampforge::pwa
