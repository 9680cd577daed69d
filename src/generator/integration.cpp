#include "generator/integration.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/error.hpp"
#include "device/threads.hpp"

namespace ampforge::generator {
namespace {

struct Sums {
  double weights = 0, sizes = 0, squares = 0;
  std::vector<sampling::Candidate> candidates;
};

Sums sum_chunk(Integrands& integrands, const Integrands::Chunk& chunk, double factor, double floor) {
  Workspace& workspace = integrands.evaluate(chunk, factor);
  const std::span<const double> weights = workspace.weights.column(Workspace::weight);
  const std::span<const double> levels = workspace.weights.column(Workspace::level);
  Sums sums;
  for (std::size_t i = 0; i < chunk.trials.count; ++i) {
    sums.weights += weights[i];
    sums.sizes += std::abs(weights[i]);
    sums.squares += weights[i] * weights[i];
    if (levels[i] > floor)
      sums.candidates.push_back({chunk.trials.first + i, chunk.integrand, weights[i], levels[i]});
  }
  return sums;
}

/// The relative error aimed at: a fifth of the sample's own, but no better than 0.2% and no worse than 1%.
double wanted_precision(std::int64_t events) {
  return std::clamp(0.2 / std::sqrt(static_cast<double>(events)), 2e-3, 1e-2);
}

}  // namespace

Integral integrate(Integrands& integrands, std::span<const double> shares, sampling::Unweighter& unweighter,
                   const Progress& progress) {
  constexpr double fewest_trials = 1 << 16;
  constexpr std::size_t least_per_integrand = 32;
  constexpr double most_trials_per_event = 1e8;
  const Settings& settings = integrands.setup().settings;

  std::vector<Integrand::Trials> trials(integrands.size(), {0, 0, production_phase});
  std::mt19937_64 order(settings.iseed);
  Integral integral{.values = std::vector<double>(trials.size()),
                    .variances = std::vector<double>(trials.size())};
  double rounds =
      0;  // The sum of their nominal sizes. Each round's weights add up to its size times the integral.
  // Where trials are cheap, even a small sample gets a precise cross section.
  constexpr double always_affordable = 4e9;  // Operations: about 0.2 s of one core.
  double cost = 0;
  for (std::size_t index = 0; index < shares.size(); ++index)
    cost += shares[index] * integrands[index].cost();

  for (double size = fewest_trials;;) {
    for (std::size_t index = 0; index < trials.size(); ++index) {
      trials[index].first += trials[index].count;
      trials[index].count = least_per_integrand + static_cast<std::size_t>(shares[index] * size);
      integral.trials += trials[index].count;
    }
    const std::vector<Integrands::Chunk> chunks = integrands.chunks(trials);
    std::vector<Sums> sums(chunks.size());
    device::parallel_for(chunks.size(), [&](std::size_t i) {
      sums[i] = sum_chunk(integrands, chunks[i],
                          size / static_cast<double>(trials[chunks[i].integrand].count), unweighter.floor());
    });

    Sums round;
    std::vector<double> by_integrand(trials.size());
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      by_integrand[chunks[i].integrand] += sums[i].weights;
      round.sizes += sums[i].sizes;
      integral.variances[chunks[i].integrand] += sums[i].squares;
      round.candidates.insert(round.candidates.end(), sums[i].candidates.begin(), sums[i].candidates.end());
    }
    for (std::size_t index = 0; index < trials.size(); ++index) {
      integral.values[index] += by_integrand[index];
      integral.variances[index] -=
          by_integrand[index] * by_integrand[index] / static_cast<double>(trials[index].count);
    }
    // Not std::shuffle, whose result differs between standard libraries.
    for (std::size_t i = round.candidates.size(); i > 1; --i)
      std::swap(round.candidates[i - 1], round.candidates[order() % i]);
    unweighter.add(round.candidates, round.sizes);
    integral.absolute += round.sizes;
    rounds += size;

    const double error =
        std::sqrt(std::max(std::accumulate(integral.variances.begin(), integral.variances.end(), 0.0), 0.0));
    const double for_precision =
        std::max(std::pow(error / integral.absolute / wanted_precision(settings.nevents), 2),
                 std::min(always_affordable / cost, 8 * fewest_trials) / rounds);
    const double effort = integral.absolute > 0 ? std::max(for_precision, unweighter.effort_needed()) : 2;
    if (const auto sample = for_precision <= 1 ? unweighter.sample() : std::nullopt) {
      for (double& value : integral.values) integral.value += value /= rounds;
      for (double& variance : integral.variances) variance = std::max(variance, 0.0) / (rounds * rounds);
      integral.error = error / rounds;
      integral.absolute /= rounds;
      integral.sample = *sample;
      return integral;
    }
    if (rounds > most_trials_per_event &&
        rounds * effort > most_trials_per_event * static_cast<double>(settings.nevents)) {
      throw InputError(
          "the cross section does not converge: after {:.2g} trials, fewer than one in {:.0g} gives an "
          "event; "
          "check that the cuts keep it finite",
          rounds, most_trials_per_event);
    }
    progress("integrating", std::min(1 / effort, 1.0));
    // Rounds grow no faster than the estimate firms up, and their candidates take bounded memory.
    const double most = std::min(1024.0 * static_cast<double>(integrands.chunk_size()) * 8,
                                 size * 2e5 / static_cast<double>(round.candidates.size() + 1));
    size = std::min(most, std::max(rounds * std::clamp(0.8 * (effort - 1), 0.03, 1.0), fewest_trials / 4));
  }
}

}  // namespace ampforge::generator
