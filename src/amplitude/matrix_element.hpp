#pragma once

#include <memory>
#include <vector>

#include "amplitude/options.hpp"
#include "graph/kernel.hpp"
#include "process/diagrams.hpp"

namespace ampforge::amplitude {

struct Plan;
struct ColourMatrix;

enum class Device : std::uint8_t { cpu, gpu };

/// Colour and anticolour tags of each leg, from 1; 0 for none. A sextet's second colour stands, negated, in
/// the place of the anticolour, and the other way round.
using ColourTags = std::vector<std::array<int, 2>>;

/// A kernel for a squared matrix element [GeV^(8 - 2 legs)], with the columns of `Columns`. It is summed over
/// final and averaged over initial spins and colours, and divided by n! for n identical final particles.
/// An interference can be negative.
struct MatrixElementKernel {
  graph::Kernel kernel;
  std::vector<double> parameters;
  Strategy strategy;
  /// If Options::selects: what the indices that it writes stand for.
  std::vector<std::vector<int>> helicities;
  std::vector<ColourTags> flows;
  std::vector<process::Diagram> diagrams;               ///< Empty if there are too many to draw one.
  std::vector<std::vector<std::size_t>> diagram_flows;  ///< The flows that each of those has.
};

/// One subprocess, ready to be turned into kernels. It refers to the model.
class MatrixElement {
 public:
  MatrixElement(const model::Model& model, process::Recursion recursion);

  [[nodiscard]] MatrixElementKernel kernel(const Options& options, const Strategy& strategy) const;
  /// With the schedule that suits the device.
  [[nodiscard]] MatrixElementKernel kernel(const Options& options, Device device) const;

  [[nodiscard]] const process::Recursion& recursion() const { return recursion_; }
  [[nodiscard]] Columns columns() const { return {static_cast<int>(recursion_.legs.size())}; }
  /// A rough count of the arithmetic operations for one event, which needs no kernel.
  [[nodiscard]] double estimated_operations() const;

 private:
  const model::Model* model_;
  process::Recursion recursion_;
  std::shared_ptr<const Plan> plan_;
  std::shared_ptr<const ColourMatrix> colours_;
};

}  // namespace ampforge::amplitude
