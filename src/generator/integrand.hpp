#pragma once

#include <optional>

#include "generator/cluster_table.hpp"
#include "generator/compiled_matrix_element.hpp"
#include "generator/guide.hpp"
#include "generator/phase_space.hpp"
#include "generator/proposal.hpp"
#include "generator/treatment.hpp"
#include "generator/weight_record.hpp"
#include "generator/workspace.hpp"

namespace ampforge::generator {

/// Spares trials the exact matrix element: those that fail the cuts, and with a guide most of those whose
/// weight it guesses to be small.
struct Sieve {
  double survival = 1;   ///< The share of the trials that is expected to get through.
  double threshold = 0;  ///< A smaller guess survives with the chance of their ratio. 0 without a guide.

  [[nodiscard]] bool is_used() const { return survival < 1; }
  [[nodiscard]] bool is_guided() const { return threshold > 0; }
  /// Below every chance, so that no guess can hide a region.
  [[nodiscard]] double least_chance() const { return 0.03 * survival; }
};

/// All that an integrand adapts. Any state of the right shape gives the right integral.
struct Sampling {
  sampling::AdaptiveSampler grids;
  sampling::Flow flow;  ///< It moves the uniform numbers that the grids take.
  Guide guide;
  Sieve sieve;
};

/// Arithmetic operations for one trial.
struct Costs {
  double proposal = 0, phase_space = 0, guide = 0, matrix_element = 0;

  [[nodiscard]] double with(const Sieve& sieve) const {
    const double first = proposal + phase_space;
    return (sieve.is_used() ? first : 0) + (sieve.is_guided() ? guide : 0) +
           sieve.survival * (first + matrix_element);
  }
};

/// The cross section of subprocesses that share their matrix element, cuts and beams, as a function of the
/// trial's number: a proposal; phase space, cuts, scales and parton densities in one kernel; the matrix
/// element; and the weight.
///
/// Its first leg comes from the beam that moves forwards. A mirrored member's event is turned round when it
/// is written.
class Integrand {
 public:
  static constexpr int phases = 256;

  /// Random streams are numbered by `phase`, then by the integrand's `index`.
  struct Trials {
    std::uint64_t first = 0;
    std::size_t count = 0;
    int phase = 0;
  };

  Integrand(const RunSetup& setup, int index, int process, amplitude::MatrixElement matrix_element,
            std::vector<process::Subprocess> members, Treatment treatment);

  /// The last kernel of a trial, which is the same for all integrands.
  [[nodiscard]] static graph::Kernel weight_kernel();

  void compile();
  /// The kernel that draws helicities and colours, which only an integrand with events needs.
  void compile_selection();
  /// Each puts a part of `sampling` where the kernels read it.
  void publish_grids();
  void publish_flow();
  void publish_guide();
  /// It must precede `find_features`.
  void compile_features();

  /// Brings to the host what the sieve needs: `guesses`, or without a guide the trials' factors.
  void sift(Workspace& workspace, const Trials& trials) const;
  /// Fills `weights` and brings them to the host. The trials are those in `chosen` if it says so.
  void evaluate(Workspace& workspace, const Trials& trials, bool chosen) const;
  /// Fills `features` from the points, on the device.
  void find_features(Workspace& workspace, std::size_t count) const;
  /// Makes the trials in `chosen` again, draws their helicities and colours, and brings all to the host.
  void regenerate(Workspace& workspace, std::size_t count, int phase) const;

  [[nodiscard]] Sampling& sampling() { return sampling_; }
  [[nodiscard]] const Sampling& sampling() const { return sampling_; }
  [[nodiscard]] int feature_count() const { return features_->count; }
  /// Its `@N`.
  [[nodiscard]] int process() const { return process_; }
  [[nodiscard]] const Channels& channels() const { return channels_; }
  [[nodiscard]] const std::vector<process::Subprocess>& members() const { return members_; }
  [[nodiscard]] const process::Recursion& recursion() const { return matrix_element_.recursion(); }
  [[nodiscard]] const amplitude::MatrixElementKernel& selection() const { return selection_->source(); }
  [[nodiscard]] const Cuts& cuts() const { return treatment_.cuts; }
  /// The diagrams that `channels` and `cluster_table` were made from: those of the first member if the
  /// clustering tells its flavours from the group's.
  [[nodiscard]] const process::Recursion& channel_recursion() const {
    return own_recursion_ ? *own_recursion_ : recursion();
  }
  [[nodiscard]] const std::optional<ClusterTable>& cluster_table() const { return cluster_table_; }
  /// With `me_frame`, the record starts with the momenta in the partonic rest frame.
  [[nodiscard]] bool records_momenta() const { return treatment_.frame != 0; }
  /// With MLM merging, it goes on with the outcome, and then the name and scale of each vertex.
  [[nodiscard]] int history_column() const {
    return Workspace::record + (records_momenta() ? 4 * legs() : 0);
  }
  /// It ends with what the event's weights need.
  [[nodiscard]] WeightRecord weight_record() const;
  [[nodiscard]] int record_columns() const { return weight_record().end() - Workspace::record; }
  [[nodiscard]] const CompiledMatrixElement& summed_matrix_element() const { return *summed_; }
  [[nodiscard]] int legs() const { return static_cast<int>(recursion().legs.size()); }
  /// The number of its random stream for one phase.
  [[nodiscard]] int stream(int phase) const { return index_ * phases + phase; }
  /// In the order of the incoming legs.
  [[nodiscard]] const Beams& beams() const { return beams_; }
  /// Before `compile`, only that of the matrix element, roughly.
  [[nodiscard]] const Costs& costs() const { return costs_; }
  [[nodiscard]] double cost() const { return costs_.with(sampling_.sieve); }

 private:
  class Tracer;
  enum Table : std::uint8_t {
    sampler_table,
    channel_table,
    pdf_table,
    clustering_table,
    flavour_table,
    diagram_table
  };
  /// 1 once the workspace's `matrix_elements` hold each trial's diagram.
  static constexpr int diagram_parameter = Proposal::parameters;

  [[nodiscard]] graph::Kernel trace_trial() const;
  /// By member and ladder line, the place of that line's flavour in the PDF table.
  [[nodiscard]] std::vector<double> ladder_flavours() const;
  [[nodiscard]] amplitude::Options options() const;

  /// Fills `points` and `trials`. If the clustering needs a diagram drawn by its square, that takes a second
  /// pass, without which the scales are only a guess.
  void launch(Workspace& workspace, const backend::Batch& numbers, const Trials& trials, bool exact) const;

  const RunSetup& setup_;
  int index_;
  int process_;
  amplitude::MatrixElement matrix_element_;
  std::vector<process::Subprocess> members_;
  Treatment treatment_;
  std::optional<process::Recursion> own_recursion_;
  Beams beams_;
  Channels channels_;
  PhaseSpace phase_space_;
  Sampling sampling_;
  std::optional<ClusterTable> cluster_table_;
  std::optional<GuideFeatures> features_;
  Costs costs_;
  std::optional<backend::Batch> sampler_values_, flow_values_, channel_values_, cluster_values_,
      flavour_values_, diagram_values_;
  std::shared_ptr<const backend::Program> proposal_program_, trial_program_, feature_program_, guide_program_;
  std::optional<CompiledMatrixElement> summed_, selection_;
};

}  // namespace ampforge::generator
