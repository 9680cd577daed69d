#pragma once

#include "amplitude/colour_tasks.hpp"
#include "amplitude/current_tasks.hpp"
#include "amplitude/matrix_element.hpp"

namespace ampforge::amplitude {

/// One of several choices, drawn with a uniform number.
struct Draw {
  /// The weights must not be negative.
  Draw(const Values& weights, const graph::Real& uniform);

  graph::Real index;
  graph::Real total;
  graph::Real remainder;  ///< Where the number fell within the choice, which is uniform again.
};

/// Writes a column of the batch for each weight.
void list_weights(graph::Trace& trace, int batch, const Values& weights);

/// The squares of single colour flows and single diagrams, summed over helicities, and what is decided by
/// them.
class Selection {
 public:
  /// It has flows if Options::selects, and the plan's diagrams.
  Selection(const model::Model& model, const process::Recursion& recursion, const Plan& plan,
            const Options& options, int wave_blocks, graph::Schedule& schedule);

  /// `products` are the terms of the block's squared amplitude.
  void add_block(std::span<const Factors> products, CurrentTasks& currents, int block);

  /// To be read by `trace`.
  [[nodiscard]] std::vector<Bundle> arguments(KinematicTasks& kinematics) const;
  /// Writes the flow and the diagram that are drawn, if any. Returns the share of the value that `$` leaves.
  graph::Real trace(graph::Trace& trace, std::span<const Values* const> arguments) const;

  [[nodiscard]] const std::vector<ColourTags>& flows() const { return tags_; }
  [[nodiscard]] const std::vector<std::vector<std::size_t>>& diagram_flows() const { return diagram_flows_; }

 private:
  using Shares = std::vector<std::pair<int, double>>;

  void find_flows();

  const process::Recursion& recursion_;
  const Plan& plan_;
  const Options& options_;
  graph::Schedule& schedule_;
  std::vector<ColourTags> tags_;
  std::vector<Shares> flow_shares_;
  /// For each flow and then each diagram, a running sum for each block of a wave, so that none waits.
  std::vector<std::vector<Bundle>> weights_;
  std::vector<std::vector<std::size_t>> diagram_flows_;
  std::vector<std::vector<std::size_t>> diagram_vetoes_;  ///< Indices into Recursion::vetoed.
};

}  // namespace ampforge::amplitude
