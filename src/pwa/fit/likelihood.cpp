#include "pwa/fit/likelihood.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "pwa/samples/readers.hpp"

namespace ampforge::pwa {
namespace {

double weight_of(const Events& events) {
  return std::accumulate(events.weights().begin(), events.weights().end(), 0.0);
}

/// A function of the variables alone, as a sum over one event without particles.
EventSum single_term(const Model& model, std::span<const std::size_t> varying,
                     const std::function<Real(const Point&)>& term) {
  EventSum sum(model, 0, backend::best_cpu_target(), varying, term);
  sum.add(Events(0, 1));
  return sum;
}

Real quadratic_form(const Reaction& reaction, const Integrals::Matrix& matrix,
                    std::span<const Real> variables) {
  const std::size_t n = reaction.amplitudes.size();
  Real total;
  for (std::size_t a = 0; a < n; ++a) {
    Complex row;
    for (std::size_t b = 0; b < n; ++b) {
      if (reaction.amplitudes[a].sum != reaction.amplitudes[b].sum) continue;
      row += conj(production_coefficient(reaction.amplitudes[b], variables)) * Complex(matrix[a * n + b]);
    }
    total += (production_coefficient(reaction.amplitudes[a], variables) * row).re;
  }
  return total;
}

void add_scaled(Derivatives& total, double factor, const Derivatives& part) {
  total.value += factor * part.value;
  total.gradient.resize(part.gradient.size());
  total.hessian.resize(part.hessian.size());
  for (std::size_t i = 0; i < part.gradient.size(); ++i) total.gradient[i] += factor * part.gradient[i];
  for (std::size_t i = 0; i < part.hessian.size(); ++i) total.hessian[i] += factor * part.hessian[i];
}

std::vector<std::size_t> find_varying(const Configuration& configuration, std::optional<std::size_t> also) {
  std::vector<std::size_t> varying;
  for (std::size_t i = 0; i < configuration.variables.size(); ++i) {
    if (!configuration.variables[i].fixed || i == also) varying.push_back(i);
  }
  return varying;
}

}  // namespace

ReactionLikelihood::ReactionLikelihood(const Model& model, const Reaction& reaction, backend::Target target,
                                       std::span<const std::size_t> varying, Warnings& warnings,
                                       const std::shared_ptr<device::Communicator>& ranks)
    : model_(model),
      reaction_(reaction),
      data_(load_sample(sample_of(reaction, "data"), reaction.particles.size())),
      integrator_(model, reaction, shape_variables(model.configuration(), reaction, varying)),
      logarithms_(
          model, reaction.particles.size(), target, varying,
          [&](const Point& point) { return log(model.intensity(reaction, point)); }, ranks) {
  const std::size_t particles = reaction.particles.size();
  if (data_.size() == 0) sample_of(reaction, "data").fail("the sample has no events");
  if (reaction.samples.contains("bkgnd")) {
    const Line& line = sample_of(reaction, "bkgnd");
    background_ = load_sample(line, particles);
    if (weight_of(*background_) < 0)
      line.fail("the background's weights add up to less than 0; reverse their signs");
    if (std::ranges::any_of(data_.weights(), [](double weight) { return weight != 1; })) {
      warnings.add(line.place,
                   "the data are weighted too, so the likelihood with a background sample is wrong");
    }
  }
  if (std::ranges::count(data_.weights(), 0.0) > 0) {
    warnings.add(sample_of(reaction, "data").place,
                 "events of weight 0 add nothing; AmpTools differs, as it gives NaN");
  }
  resample(0);

  const Integrals& integrals = integrator_.initial();
  if (integrator_.shapes().empty()) {
    expectation_.emplace(single_term(model, varying, [&](const Point& point) {
      return quadratic_form(reaction, integrals.accepted, point.variables);
    }));
    return;
  }
  expectation_.emplace(
      model, particles, target, varying,
      [&](const Point& point) { return model.intensity(reaction, point) / integrals.generated_events; },
      ranks);
  read_sample(sample_of(reaction, "accmc"), particles,
              [&](const Events& events) { expectation_->add(events); });
}

void ReactionLikelihood::resample(std::uint32_t seed) {
  logarithms_.clear();
  offset_ = 0;
  const auto add = [&](const Events& sample, double sign, std::uint32_t own_seed) {
    std::vector<std::size_t> positions(sample.size());
    std::iota(positions.begin(), positions.end(), 0);
    if (seed != 0) positions = bootstrap_positions(sample.size(), own_seed);
    std::erase_if(positions, [&](std::size_t i) { return sample.weights()[i] == 0; });
    double weight = 0;
    constexpr std::size_t block = 16384;
    for (std::size_t first = 0; first < positions.size(); first += block) {
      Events events =
          sample.pick(std::span(positions).subspan(first, std::min(block, positions.size() - first)));
      weight += weight_of(events);
      for (double& one : events.columns.back()) one *= sign;
      logarithms_.add(events);
    }
    if (sample.size() > 0) offset_ -= sign * weight * std::log(sample.size());
    return weight;
  };
  signal_ = add(data_, 1, seed);
  background_weight_ = background_ ? add(*background_, -1, ~seed) : 0;
  signal_ -= background_weight_;
}

void ReactionLikelihood::check_start() const {
  EventKernel kernel = intensity_kernel(model_, reaction_, backend::best_cpu_target());
  for (const Events* sample : {&data_, background_ ? &*background_ : &data_}) {
    const std::vector<double> intensities = kernel.evaluate(*sample)[0];
    for (std::size_t i = 0; i < intensities.size(); ++i) {
      if (intensities[i] <= 0 && sample->weights()[i] != 0) explain_failure(model_, reaction_, *sample, i);
    }
  }
}

Derivatives ReactionLikelihood::at(std::span<const double> values, bool with_hessian) {
  const Derivatives expected = expectation_->at(values, with_hessian);
  const double mu = expected.value;
  // The term in mu, and its first two derivatives by mu.
  std::array<double, 3> term{mu, 1, 0};
  if (background_) {
    const auto count = static_cast<double>(data_.size());
    const double signal = count - background_weight_;
    const double all = mu + background_weight_;
    term = {signal * std::log(mu) + all - count * std::log(all), signal / mu + 1 - count / all,
            count / (all * all) - signal / (mu * mu)};
  }
  Derivatives total;
  add_scaled(total, 2 * term[1], expected);
  total.value = 2 * (term[0] - offset_);
  add_scaled(total, -2, logarithms_.at(values, with_hessian));
  for (std::size_t i = 0; i < total.hessian.size(); ++i) {
    total.hessian[i] +=
        2 * term[2] * expected.gradient[i / values.size()] * expected.gradient[i % values.size()];
  }
  return total;
}

Likelihood::Likelihood(const Model& model, backend::Target target, std::optional<std::size_t> also_varying,
                       const std::shared_ptr<device::Communicator>& ranks)
    : model_(model),
      varying_(find_varying(model.configuration(), also_varying)),
      penalty_(
          single_term(model, varying_, [&](const Point& point) { return model.penalty(point.variables); })) {
  for (const Reaction& reaction : model.configuration().reactions) {
    if (reaction.amplitudes.empty())
      throw InputError("{}: {} has no amplitudes", reaction.place, reaction.name);
    reactions_.emplace_back(model, reaction, target, varying_, warnings_, ranks);
  }
}

Derivatives Likelihood::at(std::span<const double> values, bool with_hessian) {
  poll();
  Derivatives total = penalty_.at(values, with_hessian);
  for (ReactionLikelihood& reaction : reactions_) add_scaled(total, 1, reaction.at(values, with_hessian));
  return total;
}

std::vector<double> Likelihood::varying_values(std::span<const double> all) const {
  std::vector<double> values;
  for (const std::size_t variable : varying_) values.push_back(all[variable]);
  return values;
}

std::vector<double> Likelihood::all_values(std::span<const double> values) const {
  std::vector<double> all = model_.configuration().starting_values();
  for (std::size_t i = 0; i < varying_.size(); ++i) all[varying_[i]] = values[i];
  return all;
}

}  // namespace ampforge::pwa
