#include "sampling/adaptive_sampler.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace ampforge::sampling {

namespace {

/// Bins are averaged over enough neighbours to hold this many draws.
constexpr double draws_per_window = 100;
/// Each window and each channel is credited with this many draws of average weight, so that bad luck starves
/// none.
constexpr double credited_draws = 3;

}  // namespace

AdaptiveSampler::AdaptiveSampler(int channels, int dimensions)
    : dimensions_(dimensions),
      channels_(channels),
      powers_(static_cast<std::size_t>(channels) * dimensions * bins) {
  for (int channel = 0; channel < channels; ++channel)
    table_.push_back(static_cast<double>(channel) / channels);
  table_.insert(table_.end(), channels, 1.0 / channels);
  for (int grid = 0; grid < channels * dimensions; ++grid) {
    for (int edge = 0; edge <= bins; ++edge) table_.push_back(static_cast<double>(edge) / bins);
  }
}

bool AdaptiveSampler::restore(std::span<const double> table) {
  if (table.size() != table_.size()) return false;
  std::ranges::copy(table, table_.begin());
  return true;
}

AdaptiveSampler::Draw AdaptiveSampler::draw(const graph::Table& table,
                                            const std::function<Real()>& uniform) const {
  Draw draw{channel(table, uniform())};
  draw.weight = 1 / table.row(draw.channel, channels())[channels()];
  draw.cells.resize(cell_columns());
  draw.cells[0] = draw.channel;
  const Real first_grid = draw.channel * (dimensions_ * (bins + 1));
  for (int dimension = 0; dimension < dimensions_; ++dimension) {
    const Real position = uniform() * bins;
    const Real bin = floor(position);
    const graph::Table::Row edges =
        table.row(bin, bins, 1, first_grid + static_cast<double>(edges_offset(dimension)));
    const Real width = edges[1] - edges[0];
    draw.point.push_back(edges[0] + (position - bin) * width);
    draw.weight *= bins * width;
    draw.cells[1 + dimension / bins_per_cell] += bin * std::pow(bins, dimension % bins_per_cell);
  }
  return draw;
}

void AdaptiveSampler::record(std::span<const double> cells, double weight, double copies) {
  const auto index = static_cast<std::size_t>(cells[0]);
  const double power = copies * weight * weight * weight * weight;
  static_assert(moment == 4);
  channels_[index].sum += copies * std::abs(weight);
  channels_[index].sum_of_squares += copies * copies * weight * weight;
  channels_[index].sum_of_powers += power;
  std::uint64_t packed = 0;
  for (int dimension = 0; dimension < dimensions_; ++dimension, packed /= bins) {
    if (dimension % bins_per_cell == 0)
      packed = static_cast<std::uint64_t>(cells[1 + dimension / bins_per_cell]);
    powers_[(index * dimensions_ + dimension) * bins + packed % bins] += power;
  }
}

void AdaptiveSampler::adapt_grid(std::size_t grid, double effective_draws, double pace) {
  const double reach = std::clamp(draws_per_window * bins / effective_draws, 1.5, 1.0 * bins);
  const std::span<const double> seen = std::span(powers_).subspan(grid * bins, bins);
  const double mean = std::accumulate(seen.begin(), seen.end(), 0.0) / bins;
  const double least = mean * credited_draws * bins / (reach * effective_draws);
  std::array<double, bins + 1> cumulative{};
  for (int bin = 0; bin < bins; ++bin) {
    double sum = 0;
    double norm = 0;
    for (int other = std::max(0, bin - static_cast<int>(reach)); other < std::min<double>(bins, bin + reach);
         ++other) {
      const double share = reach - std::abs(other - bin);
      sum += share * seen[other];
      norm += share;
    }
    cumulative[bin + 1] = cumulative[bin] + std::pow(sum / norm + least, pace / moment);
  }

  const std::span<double> edges = std::span(table_).subspan(edges_offset(grid), bins + 1);
  const std::vector<double> old(edges.begin(), edges.end());
  for (int edge = 1, bin = 0; edge < bins; ++edge) {
    const double wanted = cumulative.back() * edge / bins;
    while (cumulative[bin + 1] < wanted) ++bin;
    edges[edge] = std::lerp(old[bin], old[bin + 1],
                            (wanted - cumulative[bin]) / (cumulative[bin + 1] - cumulative[bin]));
  }
}

double AdaptiveSampler::adapt(double trials, double pace, bool moves_grids) {
  const std::size_t count = channels_.size();
  const std::span<double> probabilities = std::span(table_).subspan(count, count);
  double total_powers = 0;
  for (const Channel& channel : channels_) total_powers += channel.sum_of_powers;
  if (total_powers == 0) return 0;

  double typical_weight = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const Channel& channel = channels_[index];
    const double draws = probabilities[index] * trials;
    const double typical =
        std::pow((channel.sum_of_powers + credited_draws * total_powers / trials) / (draws + credited_draws),
                 1.0 / moment);
    typical_weight += probabilities[index] * typical;
    probabilities[index] *= std::pow(typical, pace);
    for (int dimension = 0; moves_grids && dimension < dimensions_ && channel.sum_of_powers > 0;
         ++dimension) {
      adapt_grid(index * dimensions_ + dimension, channel.sum * channel.sum / channel.sum_of_squares, pace);
    }
  }
  const double total = std::accumulate(probabilities.begin(), probabilities.end(), 0.0);
  for (double& probability : probabilities) probability /= total;
  std::exclusive_scan(probabilities.begin(), probabilities.end(), table_.begin(), 0.0);
  std::ranges::fill(channels_, Channel{});
  std::ranges::fill(powers_, 0);
  return typical_weight;
}

}  // namespace ampforge::sampling
