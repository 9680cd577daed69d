#pragma once

#include <optional>

#include "generator/compiled_matrix_element.hpp"
#include "generator/pdf_table.hpp"
#include "generator/phase_space.hpp"
#include "process/subprocesses.hpp"
#include "sampling/adaptive_sampler.hpp"

namespace ampforge::generator {

/// What all integrands of a run share.
struct RunSetup {
  const model::Model& model;
  Settings settings;
  amplitude::Precision precision;
  bool t_channel_widths = false;
  Beams beams;
  std::optional<PdfSet> pdf_set;
  std::optional<PdfTable> pdf;
  backend::Target target = backend::Target::interpreter;
  std::optional<backend::Batch> pdf_values;
};

/// One thread's buffers for a chunk of trials.
struct Workspace {
  /// Columns of `trials`. The sampler's cells follow the last.
  enum Trial : std::uint8_t { factor, acceptance, member, shuffle, boost, scale, singular_pole, cells };
  /// Columns of `weights`.
  enum Weight : std::uint8_t { weight, level, weight_columns };

  Workspace(backend::Target target, int legs, std::size_t capacity);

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
  /// Random streams are numbered by `phase`, then by the integrand's `index`.
  struct Trials {
    std::uint64_t first = 0;
    std::size_t count = 0;
    int phase = 0;
  };

  /// If `swapped`, the second beam takes the place of the first.
  Integrand(const RunSetup& setup, int index, int process, amplitude::MatrixElement matrix_element,
            std::vector<process::Subprocess> members, Cuts cuts, bool swapped);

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
  [[nodiscard]] const Cuts& cuts() const { return cuts_; }
  /// In the order of the incoming legs.
  [[nodiscard]] const Beams& beams() const { return beams_; }
  /// Arithmetic operations for one trial.
  [[nodiscard]] double cost() const { return cost_; }

 private:
  [[nodiscard]] graph::Kernel trace_trial() const;

  void launch(Workspace& workspace, const backend::Batch& numbers, const Trials& trials,
              const CompiledMatrixElement& matrix_element) const;

  const RunSetup& setup_;
  int index_;
  int process_;
  amplitude::MatrixElement matrix_element_;
  std::vector<process::Subprocess> members_;
  Cuts cuts_;
  bool swapped_;
  Beams beams_;
  Channels channels_;
  PhaseSpace phase_space_;
  sampling::AdaptiveSampler sampler_;
  double cost_ = 0;
  std::optional<backend::Batch> sampler_table_, channel_table_;
  std::shared_ptr<const backend::Program> trial_program_, weight_program_;
  std::optional<CompiledMatrixElement> summed_, selection_;
};

}  // namespace ampforge::generator
