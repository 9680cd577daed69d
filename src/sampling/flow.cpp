#include "sampling/flow.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace ampforge::sampling {
namespace {

using graph::Bundle;
using graph::Real;
using graph::Values;

constexpr int knots = Network::block;
constexpr int hidden_units = 32;
/// Every knot keeps this share of the mean density, so that no region is lost to a bad fit.
constexpr double defence = 0.01;
/// This share of the points stays where it was drawn. No weight then exceeds that of the grids alone by more
/// than one over it, and the flow keeps seeing the corners that it has neglected.
constexpr double unmoved_share = 0.2;
constexpr double logit_scale = 0.55;  // One over the logit's standard deviation.
constexpr double logit_margin = 1e-4;

enum FlowTask : std::int8_t { traits_task = -2, spline_task = -3, mixing_task = -4 };

/// They crowd at the ends, where the cube holds the tails of phase space.
constexpr std::array<double, knots> places = [] {
  std::array<double, knots> all{};
  for (int k = 0; k < knots; ++k) {
    const double t = static_cast<double>(k) / (knots - 1);
    all[k] = t * t * (3 - 2 * t);
  }
  return all;
}();

/// The integral of the density that is 1 at one knot and 0 at the others.
constexpr std::array<float, knots> areas = [] {
  std::array<float, knots> all{};
  for (int k = 0; k < knots; ++k)
    all[k] = static_cast<float>((places[std::min(k + 1, knots - 1)] - places[std::max(k - 1, 0)]) / 2);
  return all;
}();

/// A knot's height is the eighth power of this, which is near the exponential of the output and far cheaper.
constexpr float least_root = 0.1F;
constexpr float greatest_root = 10;

/// The arguments are the network's outputs, the number that decides whether the point moves, the uniform
/// number and the weight. The heights may be any
/// positive numbers; all that follows from them is in f64, so the weight is exact.
std::vector<Values> trace_spline(const graph::TaskInputs& inputs) {
  const std::span arguments(inputs.arguments);
  Values heights;
  Real mean;
  for (const Values* outputs : arguments.first(arguments.size() - 3)) {
    for (const Real& output : *outputs) {
      const Real height = square(square(square(clamp(1 + 0.125 * output, least_root, greatest_root))));
      mean += areas[heights.size()] * height;
      heights.push_back(height);
    }
  }
  const Real floor = with_unit_scale(defence * mean);
  Values below{0};
  for (int k = 0; k < knots; ++k) {
    heights[k] = convert(heights[k] + floor, graph::Type::f64);
    if (k > 0)
      below.push_back(below.back() + (places[k] - places[k - 1]) / 2 * (heights[k - 1] + heights[k]));
  }

  const graph::Mask moves = arguments[arguments.size() - 3]->at(0) > unmoved_share;
  const Real uniform = arguments[arguments.size() - 2]->at(0);
  const Real wanted = uniform * below.back();
  std::array<Real, 5> bin{0, heights[0], heights[1], 0, places[1]};
  for (int k = 1; k + 1 < knots; ++k) {
    const std::array<Real, 5> own{below[k], heights[k], heights[k + 1], places[k], places[k + 1]};
    const graph::Mask reached = select(moves, wanted - below[k], uniform - places[k]) >= 0;
    for (std::size_t i = 0; i < bin.size(); ++i) bin[i] = select(reached, own[i], bin[i]);
  }
  const auto& [before, left, right, start, end] = bin;
  const Real slope = (right - left) / (end - start);
  const Real height = select(moves, sqrt(max(square(left) + 2 * slope * (wanted - before), 0)),
                             left + slope * (uniform - start));
  const Real x =
      select(moves, clamp(start + 2 * (wanted - before) / (left + height), 0x1p-53, 1 - 0x1p-53), uniform);
  const Real logit = logit_scale * log((x + logit_margin) / (1 + logit_margin - x));
  const Real density = height / below.back();
  return {{x}, {convert(logit, graph::Type::f32)}, {arguments.back()->at(0) / density}, {density}};
}

/// The derivatives by the network's outputs of the loss: `drawn`, the density at `x` when that was drawn,
/// over the present one, to the power of one less than the moment.
void write_slopes(std::span<const float> outputs, float x, float drawn, std::span<float> slopes) {
  std::array<float, knots> heights{};
  std::array<float, knots> rises{};
  for (int k = 0; k < knots; ++k) {
    const float root = std::min(std::max(1 + 0.125F * outputs[k], least_root), greatest_root);
    const float second = root * root;
    rises[k] = second * second * second * root;
    heights[k] = rises[k] * root;
  }
  float mean = 0;
  int bin = 0;
  for (int k = 0; k < knots; ++k) {
    mean += areas[k] * heights[k];
    bin += k > 0 && k + 1 < knots && static_cast<float>(places[k]) <= x ? 1 : 0;
  }
  const auto along = static_cast<float>((x - places[bin]) / (places[bin + 1] - places[bin]));
  const float own = heights[bin] + along * (heights[bin + 1] - heights[bin]);
  const float raised = own + static_cast<float>(defence) * mean;
  const float ratio = std::min(drawn * mean * static_cast<float>(1 + defence) / raised, 2.0F);
  float inverse = 1 / raised;
  for (int power = 1; power < Flow::moment; ++power) inverse *= ratio;
  // The heights' common factor is free, and would drift until they reach their limits.
  constexpr float anchor = 0.02F;
  const float common = (own * inverse + anchor * (mean - 1) / (mean + 1)) / mean;
  // Below its limit a height feels no example, so it is led back there.
  for (int k = 0; k < knots; ++k)
    slopes[k] = rises[k] * areas[k] * common + 1e-3F * std::min(outputs[k] + 8 * (1 - least_root), 0.0F);
  slopes[bin] -= rises[bin] * (1 - along) * inverse;
  slopes[bin + 1] -= rises[bin + 1] * along * inverse;
}

/// The optimiser takes whole blocks.
std::size_t trait_count(std::size_t channels) { return (channels + 1) / 2 * 2 * Flow::traits; }

}  // namespace

void Flow::Examples::add(int channel, std::span<const double> point, std::span<const double> density) {
  channels.push_back(channel);
  densities.insert(densities.end(), density.begin(), density.end());
  for (const double x : point) {
    points.push_back(static_cast<float>(x));
    logits.push_back(static_cast<float>(logit_scale * std::log((x + logit_margin) / (1 + logit_margin - x))));
  }
}

Flow::Flow(int channels, int dimensions, std::uint64_t seed) {
  for (int dimension = 0; dimension < dimensions; ++dimension) {
    coordinates.push_back({{{traits + dimension, hidden_units, hidden_units, knots}, seed + dimension},
                           std::vector<float>(trait_count(channels))});
  }
}

bool Flow::fits(int channels, int dimensions) const {
  for (int dimension = 0; const auto& [network, channel_traits] : coordinates) {
    if (!network.is_whole() || network.widths.front() != traits + dimension++ ||
        network.widths.back() != knots || channel_traits.size() != trait_count(channels))
      return false;
  }
  return coordinates.empty() || std::ssize(coordinates) == dimensions;
}

double Flow::products() const {
  std::size_t sum = 0;
  for (const Coordinate& coordinate : coordinates) sum += coordinate.network.weights.size();
  return static_cast<double>(sum);
}

std::vector<double> Flow::table() const {
  std::vector<double> values;
  for (const Coordinate& coordinate : coordinates)
    values.insert(values.end(), coordinate.channel_traits.begin(), coordinate.channel_traits.end());
  return values;
}

Flow::Tasks Flow::add_to(graph::Schedule& schedule, Tasks uniform, int binding) const {
  std::vector<Bundle> known{graph::zero_bundle};
  for (std::size_t dimension = 0; dimension < coordinates.size(); ++dimension) {
    const auto size = static_cast<double>(coordinates[dimension].channel_traits.size());
    const graph::Task look_up{
        {traits_task}, {uniform.channel}, {size / traits, size * static_cast<double>(dimension)}};
    known[0] = schedule.add(look_up, [&](graph::TaskInputs& inputs) {
      const graph::Table::Row row = inputs.trace.table(binding).row(
          inputs.arguments[0]->at(0), inputs.coefficients[0], traits, inputs.coefficients[1]);
      Values own;
      for (int i = 0; i < traits; ++i) own.push_back(convert(row[i], graph::Type::f32));
      return std::vector<Values>{own};
    })[0];

    graph::Task spline{{spline_task}, coordinates[dimension].network.add_to(schedule, known, knots)};
    spline.arguments.insert(spline.arguments.end(),
                            {uniform.choice, uniform.point[dimension], uniform.weight});
    const std::vector<Bundle> results = schedule.add(spline, trace_spline);
    uniform.point[dimension] = results[0];
    known.push_back(results[1]);
    uniform.weight = results[2];
    uniform.densities.push_back(results[3]);
  }
  uniform.weight = schedule.add({{mixing_task}, {uniform.weight}}, [](graph::TaskInputs& inputs) {
    return std::vector<Values>{{1 / (unmoved_share + (1 - unmoved_share) / inputs.arguments[0]->at(0))}};
  })[0];
  return uniform;
}

Flow::Coordinate Flow::trained(int dimension, const Examples& examples, std::span<const std::uint32_t> order,
                               float rate) const {
  // A channel is in few examples of a batch, and its traits have far to go.
  constexpr float trait_pace = 4;
  Coordinate own = coordinates[dimension];
  Trainer trainer(own.network, true);
  Optimiser optimiser(own.channel_traits.size());
  std::vector<float> gradient(own.channel_traits.size());
  const auto steps = static_cast<int>(order.size() / Trainer::batch);
  for (int step = 0; step < steps; ++step, order = order.subspan(Trainer::batch)) {
    std::array<std::size_t, Trainer::batch> rows{};
    std::array<float, Trainer::batch> positions{};
    std::array<float, Trainer::batch> densities{};
    for (int i = 0; i < Trainer::batch; ++i) {
      rows[i] = std::size_t{examples.channels[order[i]]} * traits;
      positions[i] = examples.points[order[i] * coordinates.size() + dimension];
      densities[i] = examples.densities[order[i] * coordinates.size() + dimension];
    }
    for (int i = 0; i < Trainer::batch; ++i) {
      const std::span<float> inputs = trainer.inputs(i);
      std::copy_n(&own.channel_traits[rows[i]], traits, inputs.begin());
      std::copy_n(&examples.logits[order[i] * coordinates.size()], dimension, inputs.begin() + traits);
    }
    trainer.forward();
    for (int i = 0; i < Trainer::batch; ++i)
      write_slopes(trainer.outputs(i), positions[i], densities[i], trainer.output_slopes(i));
    trainer.learn(Trainer::rate(step, steps, rate));

    std::ranges::fill(gradient, 0);
    for (int i = 0; i < Trainer::batch; ++i) {
      const std::span<const float> slopes = trainer.input_slopes(i);
      for (int k = 0; k < traits; ++k) gradient[rows[i] + k] += slopes[k];
    }
    optimiser.step(own.channel_traits, gradient, Trainer::rate(step, steps, trait_pace * rate));
  }
  return own;
}

}  // namespace ampforge::sampling
