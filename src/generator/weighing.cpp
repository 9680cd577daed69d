#include "generator/weighing.hpp"

#include <algorithm>
#include <cmath>

namespace ampforge::generator {
namespace {

/// Adds those that survive to `survivors`, and the guesses of the others to `sums`.
void sift(const Integrand& integrand, Workspace& workspace, const Integrand::Trials& trials,
          std::vector<Survivor>& survivors, WeightSums& sums) {
  integrand.sift(workspace, trials);
  if (!integrand.sampling().sieve.is_guided()) {
    const std::span<const double> factors = workspace.trials.column(Workspace::factor);
    for (std::size_t i = 0; i < trials.count; ++i) {
      if (factors[i] != 0) survivors.push_back({trials.first + i});
    }
    return;
  }
  const std::span<const double> guesses = workspace.guesses.column(Guide::guess);
  const std::span<const double> chances = workspace.guesses.column(Guide::chance);
  WeightSums own = sums;  // A copy can stay in registers.
  for (std::size_t i = 0; i < trials.count; ++i) {
    if (chances[i] == 0) {
      own.add(guesses[i]);
    } else {
      survivors.push_back({trials.first + i, chances[i], guesses[i]});
    }
  }
  sums = own;
}

}  // namespace

void WeightSums::add(double weight) {
  weights += weight;
  sizes += std::abs(weight);
  squares += weight * weight;
  passed += weight != 0 ? 1 : 0;
}

WeightSums weigh(Integrands& integrands, const Integrands::Chunk& chunk,
                 const std::function<void(Workspace&, std::span<const Survivor>)>& use) {
  const Integrand& integrand = integrands[chunk.integrand];
  Workspace& workspace = integrands.workspace();
  const std::size_t capacity = integrands.chunk_size();
  const auto& [first, count, phase] = chunk.trials;
  WeightSums sums;
  std::vector<Survivor> survivors;
  survivors.reserve(capacity);
  const bool sifts = integrand.sampling().sieve.is_used();
  for (std::size_t done = 0; sifts && done < count; done += capacity)
    sift(integrand, workspace, {first + done, std::min(capacity, count - done), phase}, survivors, sums);
  for (std::size_t i = 0; !sifts && i < count; ++i) survivors.push_back({first + i});

  for (std::size_t done = 0; done < survivors.size(); done += capacity) {
    const std::span lot = std::span(survivors).subspan(done, std::min(capacity, survivors.size() - done));
    if (sifts) {
      // Making them again is cheaper than keeping every trial's momenta.
      std::ranges::transform(lot, workspace.chosen.column(0).begin(),
                             [](const Survivor& survivor) { return static_cast<double>(survivor.trial); });
    }
    integrand.evaluate(workspace, {sifts ? 0 : first + done, lot.size(), phase}, sifts);
    integrands.check_weights(chunk.integrand, workspace, lot.size());
    const std::span<const double> weights = workspace.weights.column(Workspace::weight);
    WeightSums own = sums;
    for (std::size_t i = 0; i < lot.size(); ++i) {
      // The guess is a control variate, so the sieve adds little to the error of the integral.
      const auto& [trial, chance, guess] = lot[i];
      if (chance == 1) {
        own.add(weights[i]);
        continue;
      }
      const double sizes = own.sizes + std::abs(guess) + (std::abs(weights[i]) - std::abs(guess)) / chance;
      own.add(guess + (weights[i] - guess) / chance);
      own.sizes = sizes;
    }
    sums = own;
    use(workspace, lot);
  }
  return sums;
}

}  // namespace ampforge::generator
