#include "sampling/network.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace ampforge::sampling {
namespace {

using graph::Real;
using graph::Values;

/// So many sums, an input and a weight fit in sixteen registers.
constexpr int units_per_task = 8;
constexpr std::int64_t layer_task = -1;

/// The coefficients are the biases, and then the weights of each input in turn.
Values trace_units(const graph::TaskInputs& inputs, int units, bool hidden) {
  auto coefficient = inputs.coefficients.begin() + units;
  Values sums(inputs.coefficients.begin(), coefficient);
  for (const Values* bundle : inputs.arguments) {
    for (const Real& input : *bundle) {
      for (Real& sum : sums) sum += *coefficient++ * input;
    }
  }
  if (!hidden) return sums;
  for (Real& sum : sums) {
    const Real gain = clamp(sum, 0, 1);
    sum = gain * (sum - 0.5 * gain);
  }
  return sums;
}

/// Not std::uniform_real_distribution, whose values differ between standard libraries.
double uniform_from(std::mt19937_64& engine) { return static_cast<double>(engine() >> 11U) * 0x1p-53; }

}  // namespace

Network::Network(std::vector<int> layer_widths, std::uint64_t seed) : widths(std::move(layer_widths)) {
  std::mt19937_64 engine(seed);
  for (std::size_t layer = 1; layer < widths.size(); ++layer) {
    const bool hidden = layer + 1 < widths.size();
    const double range = hidden ? std::sqrt(12.0 / widths[layer - 1]) : 0;
    for (int i = 0; i < widths[layer - 1] * widths[layer]; ++i)
      weights.push_back(static_cast<float>(range * (uniform_from(engine) - 0.5)));
    weights.insert(weights.end(), widths[layer], hidden ? 0.5F : 0);
  }
}

bool Network::is_whole() const {
  std::size_t count = 0;
  for (std::size_t layer = 1; layer < widths.size(); ++layer)
    count += (widths[layer - 1] + std::size_t{1}) * widths[layer];
  return count > 0 && count == weights.size();
}

std::vector<graph::Bundle> Network::add_to(graph::Schedule& schedule, std::vector<graph::Bundle> inputs,
                                           int outputs) const {
  std::span<const float> rest = weights;
  for (std::size_t layer = 1; layer < widths.size(); ++layer) {
    const bool hidden = layer + 1 < widths.size();
    const std::size_t rows = widths[layer - 1];
    const int wanted = hidden ? widths[layer] : outputs;
    std::vector<graph::Bundle> results;
    for (int first = 0; first < wanted; first += units_per_task) {
      const int units = std::min(units_per_task, wanted - first);
      graph::Task task{{layer_task, units, hidden ? 1 : 0}, inputs, {}, graph::Type::f32};
      for (std::size_t row = rows; row <= 2 * rows; ++row) {
        const std::span own =
            rest.subspan((row == rows ? rows : row - rows - 1) * widths[layer] + first, units);
        task.coefficients.insert(task.coefficients.end(), own.begin(), own.end());
      }
      results.push_back(schedule.add(task, [&](graph::TaskInputs& own) {
        return std::vector<Values>{trace_units(own, units, hidden)};
      })[0]);
    }
    inputs = std::move(results);
    rest = rest.subspan((rows + 1) * widths[layer]);
  }
  return inputs;
}

std::vector<std::uint32_t> resample(std::span<const float> importance, std::size_t count,
                                    std::uint64_t seed) {
  std::mt19937_64 engine(seed);
  const double scale =
      static_cast<double>(count) / std::accumulate(importance.begin(), importance.end(), 0.0);
  std::vector<std::uint32_t> indices;
  double due = uniform_from(engine);
  for (std::uint32_t index = 0; index < importance.size(); ++index) {
    due += scale * importance[index];
    indices.resize(static_cast<std::size_t>(due), index);
  }
  indices.resize(count);
  for (std::size_t i = count; i > 1; --i) std::swap(indices[i - 1], indices[engine() % i]);
  return indices;
}

}  // namespace ampforge::sampling
