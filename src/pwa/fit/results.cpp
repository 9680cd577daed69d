#include "pwa/fit/results.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace ampforge::pwa {
namespace {

using Number = std::complex<double>;

Number coefficient_of(const Amplitude& amplitude, const std::vector<double>& values) {
  return {values[amplitude.coefficient], values[amplitude.coefficient + 1]};
}

double scale_of(const Amplitude& amplitude, const std::vector<double>& values) {
  return amplitude.scale_variable ? values[*amplitude.scale_variable] : amplitude.scale;
}

}  // namespace

Results::Results(Likelihood& likelihood, Minimum minimum)
    : configuration_(&likelihood.model().configuration()),
      minimum_(std::move(minimum)),
      values_(likelihood.all_values(minimum_.values)),
      positions_(values_.size(), SIZE_MAX) {
  for (std::size_t i = 0; i < likelihood.varying().size(); ++i) positions_[likelihood.varying()[i]] = i;
  for (ReactionLikelihood& reaction : likelihood.reactions()) {
    std::vector<std::size_t> shapes = reaction.integrator().shapes();
    std::erase_if(shapes, [&](std::size_t variable) { return step(variable) == 0; });
    std::vector<std::vector<double>> points{values_};
    for (const std::size_t variable : shapes) {
      for (const int sign : {1, -1}) points.emplace_back(values_)[variable] += sign * step(variable);
    }
    reactions_.push_back(
        {reaction.at(minimum_.values, false).value, shapes, reaction.integrator().at(points)});
  }
}

double Results::covariance(std::size_t one, std::size_t other) const {
  if (positions_[one] == SIZE_MAX || positions_[other] == SIZE_MAX) return 0;
  return minimum_.covariance[positions_[one] * minimum_.values.size() + positions_[other]];
}

double Results::error(std::size_t variable) const { return std::sqrt(covariance(variable, variable)); }

std::vector<std::pair<std::string, std::size_t>> Results::names() const {
  std::vector<std::pair<std::string, std::size_t>> result;
  for (const Reaction& reaction : configuration_->reactions) {
    for (const Amplitude& amplitude : reaction.amplitudes) {
      result.emplace_back(amplitude.name + "_re", amplitude.coefficient);
      result.emplace_back(amplitude.name + "_im", amplitude.coefficient + 1);
    }
  }
  for (std::size_t i = values_.size() - configuration_->parameters.size(); i < values_.size(); ++i) {
    result.emplace_back(configuration_->variables[i].name, i);
  }
  return result;
}

Results::Linearised Results::yield(const std::string& last_name, Integrals::Matrix Integrals::*matrix) const {
  Linearised result{0, std::vector<double>(values_.size()), std::vector<double>(values_.size())};
  for (std::size_t r = 0; r < reactions_.size(); ++r) {
    const std::vector<Amplitude>& amplitudes = configuration_->reactions[r].amplitudes;
    std::vector<std::size_t> members;
    for (std::size_t a = 0; a < amplitudes.size(); ++a) {
      if (last_name.empty() || amplitudes[a].last_name == last_name) members.push_back(a);
    }
    for (const std::size_t a : members) {
      const auto row = [&](std::size_t point) {
        Number sum;
        for (const std::size_t b : members) {
          sum += scale_of(amplitudes[b], values_) * std::conj(coefficient_of(amplitudes[b], values_)) *
                 (reactions_[r].integrals[point].*matrix)[a * amplitudes.size() + b];
        }
        return sum;
      };
      const Amplitude& amplitude = amplitudes[a];
      const Number coefficient = coefficient_of(amplitude, values_);
      const double scale = scale_of(amplitude, values_);
      const Number central = row(0);
      result.value += scale * (coefficient * central).real();
      result.direct[amplitude.coefficient] += 2 * scale * central.real();
      result.direct[amplitude.coefficient + 1] -= 2 * scale * central.imag();
      if (amplitude.scale_variable)
        result.direct[*amplitude.scale_variable] += 2 * (coefficient * central).real();
      for (std::size_t k = 0; k < reactions_[r].shapes.size(); ++k) {
        const std::size_t variable = reactions_[r].shapes[k];
        result.through_integrals[variable] +=
            scale * (coefficient * (row(2 * k + 1) - row(2 * k + 2))).real() / (2 * step(variable));
      }
    }
  }
  return result;
}

Estimate Results::estimate(const Linearised& quantity) const {
  const auto error_with = [&](double share) {
    const auto slope = [&](std::size_t i) {
      return quantity.direct[i] + share * quantity.through_integrals[i];
    };
    double variance = 0;
    for (std::size_t i = 0; i < values_.size(); ++i) {
      for (std::size_t k = 0; k < values_.size() && slope(i) != 0; ++k)
        variance += slope(i) * covariance(i, k) * slope(k);
    }
    return std::sqrt(std::max(0.0, variance));
  };
  return {quantity.value, error_with(1), error_with(0)};
}

std::vector<Yield> Results::yields() const {
  std::vector<std::string> last_names{""};
  for (const Reaction& reaction : configuration_->reactions) {
    for (const Amplitude& amplitude : reaction.amplitudes) {
      if (std::ranges::find(last_names, amplitude.last_name) == last_names.end())
        last_names.push_back(amplitude.last_name);
    }
  }
  const Linearised total = yield("", &Integrals::generated);
  std::vector<Yield> result;
  for (const std::string& name : last_names) {
    const Linearised corrected = yield(name, &Integrals::generated);
    Linearised fraction = corrected;
    fraction.value /= total.value;
    for (const auto slopes : {&Linearised::direct, &Linearised::through_integrals}) {
      std::ranges::transform(
          corrected.*slopes, total.*slopes, (fraction.*slopes).begin(),
          [&](double part, double whole) { return (part - fraction.value * whole) / total.value; });
    }
    result.push_back({name.empty() ? "total" : name, estimate(corrected),
                      estimate(yield(name, &Integrals::accepted)), estimate(fraction)});
  }
  return result;
}

std::vector<Phase> Results::phases() const {
  std::vector<Phase> result;
  std::set<std::pair<std::size_t, std::size_t>> seen;
  for (const Reaction& reaction : configuration_->reactions) {
    for (const Amplitude& amplitude : reaction.amplitudes) {
      const Amplitude& first = *std::ranges::find(reaction.amplitudes, amplitude.sum, &Amplitude::sum);
      if (first.coefficient == amplitude.coefficient ||
          !seen.emplace(amplitude.coefficient, first.coefficient).second)
        continue;
      if (coefficient_of(amplitude, values_) == 0.0 || coefficient_of(first, values_) == 0.0) continue;
      Linearised difference{0, std::vector<double>(values_.size()), std::vector<double>(values_.size())};
      for (const auto& [one, sign] : {std::pair{&amplitude, 1}, std::pair{&first, -1}}) {
        const Number coefficient = coefficient_of(*one, values_);
        difference.value += sign * std::arg(coefficient);
        difference.direct[one->coefficient] = -sign * coefficient.imag() / std::norm(coefficient);
        difference.direct[one->coefficient + 1] = sign * coefficient.real() / std::norm(coefficient);
      }
      result.push_back({amplitude.name, first.name, estimate(difference)});
    }
  }
  return result;
}

}  // namespace ampforge::pwa
