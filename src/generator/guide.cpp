#include "generator/guide.hpp"

#include <algorithm>
#include <cmath>

#include "generator/workspace.hpp"

namespace ampforge::generator {
namespace {

using sampling::Trainer;

/// Sets one example's inputs, and returns the output that it should give.
float present(const Guide& guide, Guide::Examples examples, std::size_t index, std::span<float> inputs) {
  const Guide::Examples row = examples.subspan(index * (inputs.size() + 1), inputs.size() + 1);
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = (row[i] - guide.centres[i]) * guide.scales[i];
  return row.back() - row.front() - guide.level;
}

}  // namespace

std::vector<int> Guide::widths(int features, double operations) {
  constexpr int output = sampling::Network::block;
  if (operations < 3e4) return {features, 32, 32, output};
  if (operations < 4e5) return {features, 48, 48, output};
  return {features, 64, 64, 64, output};
}

Guide::Guide(int features, Examples examples, double operations, std::uint64_t seed)
    : network(widths(features, operations), seed) {
  const std::size_t width = features + 1;
  const double count = static_cast<double>(examples.size()) / static_cast<double>(width);
  std::vector<double> means(width);
  std::vector<double> variances(width);
  for (std::size_t i = 0; i < examples.size(); ++i) means[i % width] += examples[i] / count;
  for (std::size_t i = 0; i < examples.size(); ++i)
    variances[i % width] += std::pow(examples[i] - means[i % width], 2) / count;
  for (int i = 0; i < features; ++i) {
    centres.push_back(static_cast<float>(means[i]));
    scales.push_back(static_cast<float>(1 / std::sqrt(variances[i] + 0.01)));
  }
  level = static_cast<float>(means.back() - means.front());
}

bool Guide::fits(int features) const {
  return network.is_whole() && network.widths.front() == features && std::ssize(centres) == features &&
         scales.size() == centres.size();
}

graph::Kernel Guide::kernel() const {
  using graph::Real;
  enum Shape : std::uint8_t { reading, deciding };
  const std::unique_ptr<graph::Schedule> schedule = graph::tabled_schedule();
  graph::Task read{{reading}, {}, {centres.begin(), centres.end()}, graph::Type::f32};
  read.coefficients.insert(read.coefficients.end(), scales.begin(), scales.end());
  const std::vector<graph::Bundle> standard = schedule->add(read, [&](graph::TaskInputs& inputs) {
    graph::Values values;
    for (int i = 0; i < std::ssize(centres); ++i) {
      values.push_back((convert(inputs.trace.input(0, i), graph::Type::f32) - inputs.coefficients[i]) *
                       inputs.coefficients[centres.size() + i]);
    }
    return std::vector<graph::Values>{values};
  });
  schedule->add({{deciding}, network.add_to(*schedule, standard, 1), {level}}, [](graph::TaskInputs& inputs) {
    graph::Trace& trace = inputs.trace;
    const Real factor = trace.input(1, Workspace::factor);
    const Real value = factor * exp(trace.input(0, 0) + inputs.coefficients[0] + inputs.arguments[0]->at(0));
    // Whatever is NaN or huge is left to the exact matrix element.
    const graph::Mask usable = abs(value) < 1e100;
    const Real odds =
        select(usable, clamp(abs(value) / trace.parameter(threshold), trace.parameter(least_chance), 1), 1);
    const graph::Mask survives = (trace.input(1, Workspace::roulette) < odds) & !equal(factor, 0);
    trace.output(2, guess, select(usable, value, 0));
    trace.output(2, chance, select(survives, odds, 0));
    return std::vector<graph::Values>{};
  });
  return schedule->finish();
}

void Guide::train(Examples examples, int steps, float rate, std::uint64_t seed) {
  const std::vector<float> alike(examples.size() / (centres.size() + 1), 1);
  const std::vector<std::uint32_t> order =
      sampling::resample(alike, std::size_t{Trainer::batch} * steps, seed);
  Trainer trainer(network);
  std::array<float, Trainer::batch> wanted{};
  auto next = order.begin();
  for (int step = 0; step < steps; ++step) {
    for (int i = 0; i < Trainer::batch; ++i) wanted[i] = present(*this, examples, *next++, trainer.inputs(i));
    trainer.forward();
    for (int i = 0; i < Trainer::batch; ++i) {
      // A guess that is too low makes a large weight, so it counts for more than one that is too high.
      const float error = std::clamp(trainer.outputs(i)[0] - wanted[i], -1.0F, 1.0F);
      trainer.output_slopes(i)[0] = error < 0 ? error * (1 - 4 * error) : error;
    }
    trainer.learn(Trainer::rate(step, steps, rate));
  }
}

std::vector<float> Guide::ratios(Examples examples) const {
  sampling::Network copy = network;
  Trainer trainer(copy);
  std::vector<float> values(examples.size() / (centres.size() + 1));
  for (std::size_t first = 0; first < values.size(); first += Trainer::batch) {
    const auto count = static_cast<int>(std::min<std::size_t>(Trainer::batch, values.size() - first));
    for (int i = 0; i < count; ++i)
      values[first + i] = present(*this, examples, first + i, trainer.inputs(i));
    trainer.forward();
    for (int i = 0; i < count; ++i)
      values[first + i] = std::exp(std::min(values[first + i] - trainer.outputs(i)[0], 20.0F));
  }
  return values;
}

}  // namespace ampforge::generator
