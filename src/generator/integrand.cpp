#include "generator/integrand.hpp"

#include <algorithm>
#include <numeric>

namespace ampforge::generator {
namespace {

/// Of a network's multiply-add, in operations of a matrix element.
constexpr double f32_cost = 0.35;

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
      proposals(target, Proposal::point + 6 * legs, capacity),
      points(target, amplitude::Columns{legs}.inputs(), capacity),
      trials(target, record + record_columns, capacity),
      matrix_elements(target, amplitude::Columns::outputs, capacity),
      weights(target, weight_columns, capacity),
      features(target, GuideFeatures::most, capacity),
      guesses(target, Guide::columns, capacity) {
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
      sampling_{{static_cast<int>(channels_.sampled.size()), phase_space_.dimensions()}},
      costs_{.matrix_element = matrix_element_.estimated_operations()} {}

graph::Kernel Integrand::weight_kernel() {
  graph::Trace trace;
  const graph::Real factor = trace.input(0, Workspace::factor);
  const graph::Real weight = select(equal(factor, 0), 0, factor * trace.input(1, amplitude::Columns::value));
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
    if (cluster_table_->draws_by_square) {
      compile_selection();
      diagram_values_.emplace(
          queue, cluster_table_->guides_of(setup_.model, channels_, recursion(), selection().diagrams));
    }
  }
  const graph::Kernel trial = trace_trial();
  trial_program_ = backend::compile(trial, setup_.target);
  amplitude::Options summing = options();
  summing.precision = setup_.precision;
  summed_.emplace(matrix_element_, summing, setup_.target);
  features_.emplace(setup_.model, recursion(), channels_);
  // Look-ups and library functions make a trial's operations several times dearer than a matrix element's.
  costs_.phase_space = static_cast<double>(4 * trial.operations());
  costs_.matrix_element = static_cast<double>(summed_->source().kernel.operations());
  if (diagram_values_)
    costs_.matrix_element += costs_.phase_space + static_cast<double>(selection().kernel.operations());
  channel_values_.emplace(queue, phase_space_.table());
  publish_grids();
  publish_flow();
  publish_guide();
}

void Integrand::compile_selection() {
  amplitude::Options selecting = options();
  selecting.selects = selecting.flows_by_diagram = true;
  if (!selection_) selection_.emplace(matrix_element_, selecting, setup_.target);
}

void Integrand::publish_grids() {
  sampler_values_.emplace(backend::Queue(setup_.target), sampling_.grids.table());
}

void Integrand::publish_flow() {
  const bool learned = !sampling_.flow.coordinates.empty();
  const graph::Kernel kernel = learned ? Proposal::learned(sampling_.grids, sampling_.flow)
                                       : Proposal::uniform(sampling_.grids.dimensions());
  proposal_program_ = backend::compile(kernel, setup_.target);
  if (learned) flow_values_.emplace(backend::Queue(setup_.target), sampling_.flow.table());
  costs_.proposal = static_cast<double>(kernel.operations()) - sampling_.flow.products() * (1 - f32_cost);
}

void Integrand::publish_guide() {
  const sampling::Network like(Guide::widths(feature_count(), costs_.matrix_element), 0);
  costs_.guide = static_cast<double>(4 * features_->kernel.operations()) +
                 f32_cost * static_cast<double>(like.weights.size());
  if (!sampling_.guide.exists()) return;
  compile_features();
  guide_program_ = backend::compile(sampling_.guide.kernel(), setup_.target);
}

void Integrand::compile_features() {
  if (!feature_program_) feature_program_ = backend::compile(features_->kernel, setup_.target);
}

void Integrand::launch(Workspace& workspace, const backend::Batch& numbers, const Trials& trials,
                       bool exact) const {
  const auto seed = static_cast<std::uint64_t>(setup_.settings.iseed);
  std::array<double, diagram_parameter + 1> values{
      static_cast<double>(seed & UINT32_MAX), static_cast<double>(seed >> 32U),
      static_cast<double>(stream(trials.phase)), static_cast<double>(trials.first)};
  const auto bound = [](const std::optional<backend::Batch>& table) { return table ? &*table : nullptr; };
  proposal_program_->launch(
      workspace.queue, trials.count,
      {{&numbers, &workspace.proposals}, {bound(sampler_values_), bound(flow_values_)}, values});
  const auto launch_trial = [&] {
    trial_program_->launch(
        workspace.queue, trials.count,
        {{&numbers, &workspace.points, &workspace.trials, &workspace.proposals, &workspace.matrix_elements},
         {bound(sampler_values_), bound(channel_values_), bound(setup_.pdf_values), bound(cluster_values_),
          bound(flavour_values_), bound(diagram_values_)},
         values});
  };
  launch_trial();
  if (!exact || !diagram_values_) return;
  selection_->launch(workspace.queue, trials.count, workspace.points, workspace.matrix_elements);
  values[diagram_parameter] = 1;
  launch_trial();
}

void Integrand::find_features(Workspace& workspace, std::size_t count) const {
  feature_program_->launch(workspace.queue, count,
                           {{&workspace.points, &workspace.trials, &workspace.features}});
}

void Integrand::sift(Workspace& workspace, const Trials& trials) const {
  launch(workspace, workspace.counting, trials, false);
  const Sieve& sieve = sampling_.sieve;
  if (!sieve.is_guided())
    return workspace.trials.download(workspace.queue, trials.count, Workspace::factor, 1);
  find_features(workspace, trials.count);
  const std::array values{sieve.threshold, sieve.least_chance()};
  guide_program_->launch(workspace.queue, trials.count,
                         {{&workspace.features, &workspace.trials, &workspace.guesses}, {}, values});
  workspace.guesses.download(workspace.queue, trials.count);
}

void Integrand::evaluate(Workspace& workspace, const Trials& trials, bool chosen) const {
  if (chosen) workspace.chosen.upload(workspace.queue, trials.count);
  launch(workspace, chosen ? workspace.chosen : workspace.counting, trials, true);
  summed_->launch(workspace.queue, trials.count, workspace.points, workspace.matrix_elements);
  setup_.weight_program->launch(workspace.queue, trials.count,
                                {{&workspace.trials, &workspace.matrix_elements, &workspace.weights}});
  workspace.weights.download(workspace.queue, trials.count);
}

void Integrand::regenerate(Workspace& workspace, std::size_t count, int phase) const {
  workspace.chosen.upload(workspace.queue, count);
  launch(workspace, workspace.chosen, {0, count, phase}, true);
  selection_->launch(workspace.queue, count, workspace.points, workspace.matrix_elements);
  for (backend::Batch* batch : {&workspace.points, &workspace.trials, &workspace.matrix_elements})
    batch->download(workspace.queue, count);
}

}  // namespace ampforge::generator
