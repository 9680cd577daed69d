#pragma once

#include <optional>

#include "generator/cluster_table.hpp"
#include "generator/compiled_matrix_element.hpp"
#include "generator/phase_space.hpp"
#include "generator/treatment.hpp"
#include "generator/weight_record.hpp"
#include "sampling/adaptive_sampler.hpp"

namespace ampforge::generator {

/// One thread's buffers for a chunk of trials.
struct Workspace {
  /// Columns of `trials`. The sampler's cells take several, and so does what only some integrands record.
  enum Trial : std::uint8_t {
    factor,
    acceptance,
    member,
    shuffle,
    boost,
    scale,
    diagram,
    singular_pole,
    cells,
    record = cells + 6
  };
  /// Columns of `weights`.
  enum Weight : std::uint8_t { weight, level, weight_columns };

  Workspace(backend::Target target, int legs, int record_columns, std::size_t capacity);

  backend::Queue queue;
  backend::Batch counting;  ///< 0, 1, 2, ...
  backend::Batch chosen;    ///< The numbers of trials to make again.
  backend::Batch points;    ///< The inputs of amplitude::Columns.
  backend::Batch trials;
  backend::Batch matrix_elements;
  backend::Batch weights;
};

/// The cross section of subprocesses that share their matrix element, cuts and beams, as a function of the
/// trial's number: phase space, cuts, scales and parton densities in one kernel, then the matrix element,
/// then the weight.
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
  /// Puts the sampler's present state where the kernels read it.
  void publish_sampler();

  /// Fills `weights`, each times `factor`, and leaves them on the device.
  void evaluate(Workspace& workspace, const Trials& trials, double factor) const;
  /// Makes the trials in `chosen` again, draws their helicities and colours, and brings all to the host.
  void regenerate(Workspace& workspace, std::size_t count, int phase) const;

  [[nodiscard]] sampling::AdaptiveSampler& sampler() { return sampler_; }
  [[nodiscard]] const sampling::AdaptiveSampler& sampler() const { return sampler_; }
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
  /// Arithmetic operations for one trial.
  [[nodiscard]] double cost() const { return cost_; }

 private:
  class Tracer;
  enum Table : std::uint8_t { sampler_table, channel_table, pdf_table, clustering_table, flavour_table };
  enum Parameter : std::uint8_t { seed_low, seed_high, stream_number, first_trial, parameters };

  [[nodiscard]] graph::Kernel trace_trial() const;
  /// By member and ladder line, the place of that line's flavour in the PDF table.
  [[nodiscard]] std::vector<double> ladder_flavours() const;
  [[nodiscard]] amplitude::Options options() const;

  void launch(Workspace& workspace, const backend::Batch& numbers, const Trials& trials,
              const CompiledMatrixElement& matrix_element) const;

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
  sampling::AdaptiveSampler sampler_;
  std::optional<ClusterTable> cluster_table_;
  double cost_ = 0;
  std::optional<backend::Batch> sampler_values_, channel_values_, cluster_values_, flavour_values_;
  std::shared_ptr<const backend::Program> trial_program_;
  std::optional<CompiledMatrixElement> summed_, selection_;
};

}  // namespace ampforge::generator
