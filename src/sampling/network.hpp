#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "graph/schedule.hpp"

namespace ampforge::sampling {

/// A small dense neural network in f32. Hidden units are rectifiers with a rounded corner.
struct Network {
  /// Layers after the inputs are a multiple of this wide.
  static constexpr int block = 16;

  Network() = default;
  /// Hidden layers start at random, and all outputs at zero.
  Network(std::vector<int> layer_widths, std::uint64_t seed);

  /// Adds the tasks that evaluate it. The bundles of `inputs` hold its f32 inputs in order. The results hold
  /// its first `outputs` outputs. Weights are a tabled kernel's data, so new ones compile nothing on a GPU.
  [[nodiscard]] std::vector<graph::Bundle> add_to(graph::Schedule& schedule,
                                                  std::vector<graph::Bundle> inputs, int outputs) const;
  /// Whether the weights fit the widths.
  [[nodiscard]] bool is_whole() const;

  std::vector<int> widths;  ///< The inputs, the hidden layers and the outputs.
  /// Layer by layer: a row for each of its inputs, and then a row of biases.
  std::vector<float> weights;
};

/// Adamax. Source: D. Kingma and J. Ba, arXiv:1412.6980, section 7.1.
class Optimiser {
 public:
  explicit Optimiser(std::size_t parameters) : momentum_(parameters), size_(parameters, 1e-20F) {}

  /// Both have a multiple of Network::block values.
  void step(std::span<float> parameters, std::span<const float> gradient, float rate);

 private:
  std::vector<float> momentum_, size_;
  float unfilled_ = 1;  ///< The share of the momentum that is still its start.
};

/// Trains a network on the host, a batch of examples at a time. AVX2 and AVX-512 give the same bits.
class Trainer {
 public:
  static constexpr int batch = 128;

  /// The slopes of the first Network::block inputs are found too if `by_inputs`.
  explicit Trainer(Network& network, bool by_inputs = false);

  [[nodiscard]] std::span<float> inputs(int example) { return row(values_.front(), example); }
  void forward();
  [[nodiscard]] std::span<const float> outputs(int example) { return row(values_.back(), example); }

  /// The derivatives of the loss by the outputs, to be filled in before `learn`.
  [[nodiscard]] std::span<float> output_slopes(int example) { return row(slopes_.back(), example); }
  void learn(float rate);
  [[nodiscard]] std::span<const float> input_slopes(int example) { return row(slopes_.front(), example); }

  /// The rate for one of `steps` steps: it rises quickly to `highest`, and then falls to zero.
  [[nodiscard]] static float rate(int step, int steps, float highest);

 private:
  [[nodiscard]] static std::span<float> row(std::vector<float>& layer, int example) {
    const std::size_t width = layer.size() / batch;
    return std::span(layer).subspan(example * width, width);
  }

  Network& network_;
  bool by_inputs_;
  Optimiser optimiser_;
  std::vector<std::vector<float>> values_, slopes_, gains_;  ///< By layer, example and unit.
  std::vector<float> gradient_, transposed_;
};

/// `count` indices in random order, each about as often as its share of `importance` says.
[[nodiscard]] std::vector<std::uint32_t> resample(std::span<const float> importance, std::size_t count,
                                                  std::uint64_t seed);

}  // namespace ampforge::sampling
