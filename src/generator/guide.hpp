#pragma once

#include "generator/channels.hpp"
#include "sampling/network.hpp"

namespace ampforge::generator {

/// What a guide knows of a point: logarithms of its invariants. The first is the sum over colour orderings of
/// one over the product of neighbours' invariants, which holds the soft and collinear peaks of leading
/// colour.
struct GuideFeatures {
  static constexpr int most = 64;

  /// The kernel reads Workspace::points and Workspace::trials, and writes batch 2.
  GuideFeatures(const model::Model& model, const process::Recursion& recursion, const Channels& channels);

  graph::Kernel kernel;
  int count = 0;
};

/// A cheap guess at a squared matrix element: the first feature, times what a network has learned of the
/// rest. It only decides which trials get the exact one, so a poor guess costs time and never accuracy.
/// Source of the idea: K. Danziger et al., arXiv:2109.11964.
struct Guide {
  enum Column : std::uint8_t { guess, chance, columns };
  enum Parameter : std::uint8_t { threshold, least_chance };

  /// Rows of the features and then the logarithm of the squared matrix element.
  using Examples = std::span<const float>;

  Guide() = default;
  /// It has learned nothing yet. `operations` are the matrix element's: a dear one gets a larger network.
  Guide(int features, Examples examples, double operations, std::uint64_t seed);
  [[nodiscard]] static std::vector<int> widths(int features, double operations);

  /// The kernel reads Workspace::features and Workspace::trials, and writes batch 2: the trial's guessed
  /// weight, and the chance that it had to survive, or 0 if it did not.
  [[nodiscard]] graph::Kernel kernel() const;

  void train(Examples examples, int steps, float rate, std::uint64_t seed);
  /// The exact value over the guess, for each example.
  [[nodiscard]] std::vector<float> ratios(Examples examples) const;

  [[nodiscard]] bool exists() const { return !centres.empty(); }
  [[nodiscard]] bool fits(int features) const;

  sampling::Network network;
  std::vector<float> centres, scales;  ///< They standardise the features.
  float level = 0;                     ///< Added to the network's output.
};

}  // namespace ampforge::generator
