#include "generator/integrand.hpp"

#include <algorithm>
#include <numeric>

namespace ampforge::generator {
namespace {

Beams as_seen(Beams beams, bool swapped) {
  if (swapped) std::swap(beams.sides[0], beams.sides[1]);
  return beams;
}

std::vector<double> incoming_masses(const model::Model& model, const process::Recursion& recursion) {
  std::vector<double> masses;
  for (int leg = 0; leg < recursion.incoming(); ++leg)
    masses.push_back(model.mass(recursion.legs[leg].particle));
  return masses;
}

std::optional<process::Recursion> own_recursion(const model::Model& model,
                                                const process::Recursion& recursion,
                                                const process::Subprocess& member,
                                                const Treatment& treatment) {
  if (treatment.parton_kinds.empty() ||
      std::ranges::equal(member.particles, recursion.legs, {}, {}, &process::Leg::particle))
    return std::nullopt;
  return build_recursion(model, member.recipe);
}

}  // namespace

Workspace::Workspace(backend::Target target, int legs, int record_columns, std::size_t capacity)
    : queue(target),
      counting(target, 1, capacity),
      chosen(target, 1, capacity),
      points(target, amplitude::Columns{legs}.inputs(), capacity),
      trials(target, record + record_columns, capacity),
      matrix_elements(target, amplitude::Columns::outputs, capacity),
      weights(target, weight_columns, capacity) {
  std::iota(counting.column(0).begin(), counting.column(0).end(), 0.0);
  counting.upload(queue, capacity);
}

Integrand::Integrand(const RunSetup& setup, int index, int process, amplitude::MatrixElement matrix_element,
                     std::vector<process::Subprocess> members, Treatment treatment)
    : setup_(setup),
      index_(index),
      process_(process),
      matrix_element_(std::move(matrix_element)),
      members_(std::move(members)),
      treatment_(std::move(treatment)),
      own_recursion_(own_recursion(setup.model, recursion(), members_[0], treatment_)),
      beams_(as_seen(setup.beams, treatment_.swapped)),
      channels_(setup.model, channel_recursion(), setup.settings.bwcutoff, treatment_.frame),
      phase_space_(channels_, cuts(), beams_, incoming_masses(setup.model, recursion())),
      sampler_(static_cast<int>(channels_.sampled.size()), phase_space_.dimensions()),
      cost_(matrix_element_.estimated_operations()) {}

graph::Kernel Integrand::weight_kernel() {
  graph::Trace trace;
  const graph::Real factor = trace.input(0, Workspace::factor);
  const graph::Real weight =
      select(equal(factor, 0), 0, factor * trace.input(1, amplitude::Columns::value) * trace.parameter(0));
  trace.output(2, Workspace::weight, weight);
  trace.output(2, Workspace::level, abs(weight) / trace.input(0, Workspace::acceptance));
  return trace.kernel();
}

WeightRecord Integrand::weight_record() const {
  const bool merges = setup_.settings.ickkw > 0;
  return {history_column() + (merges ? 1 + 2 * (legs() - 2) : 0), treatment_.bias.has_value(),
          setup_.settings.writes_variations(), merges ? legs() - 1 : 0};
}

amplitude::Options Integrand::options() const {
  amplitude::Options options{.beams_along_z = treatment_.frame == 0,
                             .t_channel_widths = setup_.t_channel_widths};
  options.beam_polarisations = {beams_.sides[0].polarisation, beams_.sides[1].polarisation};
  options.bw_cutoff = setup_.settings.bwcutoff;
  return options;
}

std::vector<double> Integrand::ladder_flavours() const {
  std::vector<double> slots;
  for (const process::Subprocess& member : members_) {
    for (const process::Subset line : cluster_table_->ladder_lines) {
      // Only QCD vertices precede it, so the quarks that its beam has emitted settle its flavour.
      int flavour = 0;
      for (const int leg : members_of(line)) {
        const int pdg = setup_.model.particles[member.particles[leg]].pdg;
        if (pdg != 21) flavour += leg < 2 ? pdg : -pdg;
      }
      slots.push_back(
          setup_.pdf->slot_of(beams_.sides[(line & 1U) != 0 ? 0 : 1].pdg > 0 ? flavour : -flavour));
    }
  }
  return slots;
}

void Integrand::compile() {
  const backend::Queue queue(setup_.target);
  if (!treatment_.parton_kinds.empty()) {
    cluster_table_.emplace(setup_.model, setup_.settings, channel_recursion(), channels_,
                           members_[0].positions);
    cluster_values_.emplace(queue, cluster_table_->values);
    if (setup_.settings.ickkw > 0 && setup_.pdf) flavour_values_.emplace(queue, ladder_flavours());
  }
  const graph::Kernel trial = trace_trial();
  trial_program_ = backend::compile(trial, setup_.target);
  amplitude::Options summing = options();
  summing.precision = setup_.precision;
  summed_.emplace(matrix_element_, summing, setup_.target);
  // Look-ups and library functions make a trial's operations several times dearer than a matrix element's.
  cost_ = static_cast<double>(4 * trial.operations() + summed_->source().kernel.operations());
  channel_values_.emplace(queue, phase_space_.table());
  publish_sampler();
}

void Integrand::compile_selection() {
  amplitude::Options selecting = options();
  selecting.selects = selecting.flows_by_diagram = true;
  if (!selection_) selection_.emplace(matrix_element_, selecting, setup_.target);
}

void Integrand::publish_sampler() {
  sampler_values_.emplace(backend::Queue(setup_.target), sampler_.table());
}

void Integrand::launch(Workspace& workspace, const backend::Batch& numbers, const Trials& trials,
                       const CompiledMatrixElement& matrix_element) const {
  const auto seed = static_cast<std::uint64_t>(setup_.settings.iseed);
  const std::array<double, parameters> values{
      static_cast<double>(seed & UINT32_MAX), static_cast<double>(seed >> 32U),
      static_cast<double>(stream(trials.phase)), static_cast<double>(trials.first)};
  const auto bound = [](const std::optional<backend::Batch>& table) { return table ? &*table : nullptr; };
  trial_program_->launch(workspace.queue, trials.count,
                         {{&numbers, &workspace.points, &workspace.trials},
                          {bound(sampler_values_), bound(channel_values_), bound(setup_.pdf_values),
                           bound(cluster_values_), bound(flavour_values_)},
                          values});
  matrix_element.launch(workspace.queue, trials.count, workspace.points, workspace.matrix_elements);
}

void Integrand::evaluate(Workspace& workspace, const Trials& trials, double factor) const {
  launch(workspace, workspace.counting, trials, *summed_);
  setup_.weight_program->launch(
      workspace.queue, trials.count,
      {{&workspace.trials, &workspace.matrix_elements, &workspace.weights}, {}, {&factor, 1}});
}

void Integrand::regenerate(Workspace& workspace, std::size_t count, int phase) const {
  workspace.chosen.upload(workspace.queue, count);
  launch(workspace, workspace.chosen, {0, count, phase}, *selection_);
  for (backend::Batch* batch : {&workspace.points, &workspace.trials, &workspace.matrix_elements})
    batch->download(workspace.queue, count);
}

}  // namespace ampforge::generator
