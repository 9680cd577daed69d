#include "generator/survey.hpp"

#include <algorithm>
#include <cmath>

namespace ampforge::generator {
namespace {

/// The rows, and then the four sums.
Numbers survey_chunk(Integrands& integrands, const Integrands::Chunk& chunk, const Survey::Request& request) {
  const Integrand& integrand = integrands[chunk.integrand];
  const sampling::AdaptiveSampler& sampler = integrand.sampling().grids;
  Numbers rows;
  const WeightSums sums = weigh(integrands, chunk, [&](Workspace& workspace, std::span<const Survivor> lot) {
    std::vector<std::span<const double>> fields;
    const auto take = [&](backend::Batch& batch, int first, int count) {
      batch.download(workspace.queue, lot.size(), first, count);
      for (int column = first; column < first + count; ++column) fields.emplace_back(batch.column(column));
    };
    take(workspace.trials, Workspace::factor, 1);
    take(workspace.trials, Workspace::singular_pole, 1 + sampler.cell_columns());
    if (request.with_point) take(workspace.proposals, Proposal::point, 2 * sampler.dimensions());
    if (request.with_features) {
      integrand.find_features(workspace, lot.size());
      take(workspace.features, 0, integrand.feature_count());
    }
    const std::span<const double> weights = workspace.weights.column(Workspace::weight);
    const std::span<const double> levels = workspace.weights.column(Workspace::level);
    for (std::size_t i = 0; i < lot.size(); ++i) {
      if (levels[i] <= request.floor * lot[i].chance) continue;
      rows.push_back(weights[i]);
      rows.push_back(std::max(1 / lot[i].chance, request.floor / std::abs(weights[i])));
      for (const std::span<const double> field : fields) rows.push_back(field[i]);
    }
  });
  rows.insert(rows.end(), {sums.weights, sums.sizes, sums.squares, sums.passed});
  rows.shrink_to_fit();
  return rows;
}

}  // namespace

std::vector<Survey> survey(Integrands& integrands, Team& team, std::span<const Survey::Request> requests) {
  std::vector<Integrand::Trials> trials;
  std::vector<Survey> surveys;
  for (const Survey::Request& request : requests) {
    const Integrand& integrand = integrands[surveys.size()];
    const sampling::AdaptiveSampler& sampler = integrand.sampling().grids;
    trials.push_back(request.trials);
    Survey& own = surveys.emplace_back(Survey{static_cast<double>(request.trials.count)});
    own.point_column = Survey::cells + sampler.cell_columns();
    own.feature_column = own.point_column + (request.with_point ? 2 * sampler.dimensions() : 0);
    own.width = own.feature_column + (request.with_features ? integrand.feature_count() : 0);
  }
  const std::vector<Integrands::Chunk> chunks = integrands.trial_chunks(trials);
  std::vector<Numbers> results = team.share(
      chunks.size(),
      [&](std::size_t i) { return survey_chunk(integrands, chunks[i], requests[chunks[i].integrand]); },
      Team::Audience::all);
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    Survey& own = surveys[chunks[i].integrand];
    for (double* sum : {&own.sums.passed, &own.sums.squares, &own.sums.sizes, &own.sums.weights}) {
      *sum += results[i].back();
      results[i].pop_back();
    }
    own.lots.push_back(std::move(results[i]));
  }
  return surveys;
}

}  // namespace ampforge::generator
