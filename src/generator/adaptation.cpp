#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/error.hpp"
#include "device/threads.hpp"
#include "generator/integration.hpp"

namespace ampforge::generator {
namespace {

/// What one pass saw of one integrand.
struct Survey {
  double trials = 0;
  double sum = 0;  ///< Of the weights' sizes.
  double typical_weight = 0;
  std::map<int, double> on_poles;  ///< The part of `sum` on each singular pole.
};

/// For each trial that has a weight: that weight, its singular pole and the sampler's cells.
std::vector<double> records_of(Integrands& integrands, const Integrands::Chunk& chunk) {
  Workspace& workspace = integrands.evaluate(chunk, 1);
  const int columns = 1 + integrands[chunk.integrand].sampler().cell_columns();
  workspace.trials.download(workspace.queue, chunk.trials.count, Workspace::singular_pole, columns);
  std::vector<std::span<const double>> fields{workspace.weights.column(Workspace::weight)};
  for (int column = 0; column < columns; ++column)
    fields.emplace_back(workspace.trials.column(Workspace::singular_pole + column));
  std::vector<double> records;
  for (std::size_t trial = 0; trial < chunk.trials.count; ++trial) {
    if (fields[0][trial] == 0) continue;
    for (const std::span<const double> field : fields) records.push_back(field[trial]);
  }
  return records;
}

std::vector<Survey> run_pass(Integrands& integrands, const std::vector<Integrand::Trials>& trials) {
  const std::vector<Integrands::Chunk> chunks = integrands.chunks(trials);
  std::vector<std::vector<double>> records(chunks.size());
  device::parallel_for(chunks.size(), [&](std::size_t i) { records[i] = records_of(integrands, chunks[i]); });

  std::vector<Survey> surveys(integrands.size());
  device::parallel_for(integrands.size(), [&](std::size_t index) {
    sampling::AdaptiveSampler& sampler = integrands[index].sampler();
    Survey& survey = surveys[index];
    const std::size_t width = 2 + sampler.cell_columns();
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      if (chunks[i].integrand != index) continue;
      for (std::span<const double> record = records[i]; !record.empty(); record = record.subspan(width)) {
        survey.sum += std::abs(record[0]);
        if (record[1] > 0) survey.on_poles[static_cast<int>(record[1]) - 1] += std::abs(record[0]);
        sampler.record(record.subspan(2), record[0]);
      }
    }
    survey.trials = static_cast<double>(trials[index].count);
    survey.typical_weight = sampler.adapt(survey.trials);
    integrands[index].publish_sampler();
  });
  return surveys;
}

void check_convergence(Integrands& integrands, const std::vector<Survey>& surveys) {
  for (std::size_t index = 0; index < surveys.size(); ++index) {
    for (const auto& [pole, sum] : surveys[index].on_poles) {
      if (sum > 1e-3 * surveys[index].sum)
        integrands.refuse_divergence(index, integrands[index].channels().poles[pole]);
    }
  }
}

}  // namespace

std::vector<double> adapt(Integrands& integrands, std::uint64_t events, const Progress& progress) {
  constexpr int fewest_passes = 7;
  constexpr int most_passes = 24;
  constexpr double most_trials = 1 << 22;
  // Unweighting needs about this many times the trials that the typical weight suggests.
  constexpr double tail_factor = 10;
  constexpr double cost_share = 0.25;

  std::vector<double> least;
  for (std::size_t index = 0; index < integrands.size(); ++index) {
    least.push_back(500 + 100 * static_cast<double>(integrands[index].channels().sampled.size()));
  }
  std::vector<double> shares(integrands.size(), 1.0 / static_cast<double>(integrands.size()));
  double pass_trials = 4000;
  double spent = 0;
  for (int pass = 1;; ++pass) {
    std::vector<Integrand::Trials> trials;
    for (std::size_t index = 0; index < integrands.size(); ++index) {
      trials.push_back(
          {0, static_cast<std::size_t>(least[index] + shares[index] * pass_trials), production_phase + pass});
      spent += static_cast<double>(trials.back().count) * integrands[index].cost();
    }
    const std::vector<Survey> surveys = run_pass(integrands, trials);
    if (pass >= 3) check_convergence(integrands, surveys);

    double integral = 0;
    double typical_weight = 0;
    for (const Survey& survey : surveys) {
      integral += survey.sum / survey.trials;
      typical_weight += survey.typical_weight;
    }
    if (integral == 0) {
      if (pass_trials >= most_trials) {
        throw ZeroCrossSection(
            "the cross section is zero: none of {:.0f} trials passed the cuts with a weight; check the cuts "
            "and the couplings",
            pass_trials);
      }
      pass_trials = std::min(4 * pass_trials, most_trials);
      continue;
    }

    // A cheap integrand gets more than its share, which leaves the overweight allowance to the dear ones.
    double cost = 0;
    for (std::size_t index = 0; index < surveys.size(); ++index) {
      const double weight =
          surveys[index].typical_weight > 0 ? surveys[index].typical_weight : 1e-3 * typical_weight;
      shares[index] = weight * std::pow(integrands[index].cost(), -1.0 / sampling::AdaptiveSampler::moment);
      cost += shares[index] * integrands[index].cost();
    }
    const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
    for (double& share : shares) share /= total;

    const double budget =
        cost_share * static_cast<double>(events) * tail_factor * typical_weight / integral * cost / total;
    if ((pass >= fewest_passes && spent > budget) || pass >= most_passes) return shares;
    progress("adapting", std::min(spent / budget, static_cast<double>(pass) / fewest_passes));
    pass_trials = std::min(1.5 * pass_trials, most_trials);
  }
}

}  // namespace ampforge::generator
