#include "generator/integrand.hpp"

#include <numeric>

#include "generator/pole_weights.hpp"
#include "generator/scales.hpp"
#include "generator/strong_coupling.hpp"

namespace ampforge::generator {
namespace {

using graph::Real;
using kinematics::FourVector;

enum TrialBatch : std::uint8_t { trial_numbers, trial_points, trial_results };
enum TrialTable : std::uint8_t { sampler_table, channel_table, pdf_table };
enum TrialParameter : std::uint8_t { seed_low, seed_high, stream, first_trial, trial_parameters };

constexpr int most_cell_columns = 5;
constexpr int phases = 256;

Beams as_seen(Beams beams, bool swapped) {
  if (swapped) std::swap(beams.sides[0], beams.sides[1]);
  return beams;
}

std::vector<double> incoming_masses(const model::Model& model, const process::Recursion& recursion) {
  std::vector<double> masses;
  for (int leg = 0; leg < recursion.incoming(); ++leg)
    masses.push_back(std::abs(model.value(model.particles[recursion.legs[leg].particle].mass)));
  return masses;
}

/// Draws a member by the size of its parton densities. Returns it, and the sum of those sizes with its sign.
std::pair<Real, Real> draw_member(const std::vector<Real>& luminosities, const Real& uniform) {
  std::vector<Real> running{0};
  for (const Real& luminosity : luminosities) running.push_back(running.back() + abs(luminosity));
  Real member;
  Real own = luminosities[0];
  for (int i = 1; i < std::ssize(luminosities); ++i) {
    const graph::Mask reached = running[i] < uniform * running.back();
    member = select(reached, i, member);
    own = select(reached, luminosities[i], own);
  }
  return {member, select(own < 0, -running.back(), running.back())};
}

graph::Kernel weight_kernel() {
  graph::Trace trace;
  const Real factor = trace.input(0, Workspace::factor);
  const Real weight =
      select(equal(factor, 0), 0, factor * trace.input(1, amplitude::Columns::value) * trace.parameter(0));
  trace.output(2, Workspace::weight, weight);
  trace.output(2, Workspace::level, abs(weight) / trace.input(0, Workspace::acceptance));
  return trace.kernel();
}

}  // namespace

Workspace::Workspace(backend::Target target, int legs, std::size_t capacity)
    : queue(target),
      counting(target, 1, capacity),
      chosen(target, 1, capacity),
      points(target, amplitude::Columns{legs}.inputs(), capacity),
      trials(target, cells + most_cell_columns, capacity),
      matrix_elements(target, amplitude::Columns::outputs, capacity),
      weights(target, weight_columns, capacity) {
  std::iota(counting.column(0).begin(), counting.column(0).end(), 0.0);
  counting.upload(queue, capacity);
}

Integrand::Integrand(const RunSetup& setup, int index, int process, amplitude::MatrixElement matrix_element,
                     std::vector<process::Subprocess> members, Cuts cuts, bool swapped)
    : setup_(setup),
      index_(index),
      process_(process),
      matrix_element_(std::move(matrix_element)),
      members_(std::move(members)),
      cuts_(std::move(cuts)),
      swapped_(swapped),
      beams_(as_seen(setup.beams, swapped)),
      channels_(setup.model, recursion()),
      phase_space_(channels_, cuts_, beams_, incoming_masses(setup.model, recursion())),
      sampler_(static_cast<int>(channels_.sampled.size()), phase_space_.dimensions()),
      cost_(matrix_element_.estimated_operations()) {}

graph::Kernel Integrand::trace_trial() const {
  graph::Trace trace;
  sampling::RandomStream random(
      to_integer(trace.parameter(seed_high)) << 32 | to_integer(trace.parameter(seed_low)),
      to_integer(trace.parameter(stream)),
      to_integer(trace.parameter(first_trial) + trace.input(trial_numbers, 0)));
  const sampling::AdaptiveSampler::Draw draw = sampler_.draw(trace.table(sampler_table), random);
  const Kinematics point = phase_space_.map(trace.table(channel_table), draw.channel, draw.point, random());

  const amplitude::Columns columns = matrix_element_.columns();
  std::vector<FourVector> laboratory;
  Real energies;
  for (int leg = 0; leg < columns.legs; ++leg) {
    const FourVector& p = point.momenta[leg];
    for (int mu = 0; const Real& component : {p.e, p.x, p.y, p.z})
      trace.output(trial_points, amplitude::Columns::momentum(leg, mu++), component);
    if (leg >= recursion().incoming()) laboratory.push_back(boost_along_z(p, point.boost));
    energies += p.e;
  }

  const Scales scales = event_scales(setup_.settings, laboratory, cuts_.masses());
  const std::array mu_f{swapped_ ? scales.mu_f2 : scales.mu_f1, swapped_ ? scales.mu_f1 : scales.mu_f2};
  const graph::Table densities = trace.table(pdf_table);
  std::vector<Real> luminosities(members_.size(), 1);
  graph::Mask below_grid = false;
  for (int side = 0; side < 2; ++side) {
    if (!beams_.sides[side].hadron) continue;
    std::vector<int> pdgs;
    for (const process::Subprocess& member : members_) {
      const model::Particle& parton = setup_.model.particles[member.particles[side]];
      pdgs.push_back(beams_.sides[side].pdg > 0 ? parton.pdg : setup_.model.particles[parton.anti].pdg);
    }
    const std::vector<Real> values = setup_.pdf->xfx(densities, point.x[side], square(mu_f[side]), pdgs);
    for (std::size_t i = 0; i < values.size(); ++i) luminosities[i] *= values[i];
    below_grid |= mu_f[side] < setup_.pdf_set->q_min();
  }
  const auto [member, luminosity] = draw_member(luminosities, random());
  const PoleWeights poles(channels_, point);
  const Real factor = draw.weight * point.weight * poles.share(draw.channel) * luminosity;

  // Momenta that are NaN would fail the cuts unnoticed.
  const graph::Mask counts = point.open & (cuts_.pass(laboratory) | !equal(energies, energies));
  trace.output(trial_results, Workspace::factor, select(counts, factor, 0));
  trace.output(trial_results, Workspace::acceptance, random());
  trace.output(trial_results, Workspace::member, member);
  trace.output(trial_results, Workspace::shuffle, random());
  trace.output(trial_results, Workspace::boost, point.boost);
  trace.output(trial_results, Workspace::scale, beams_.hadrons() > 0 ? max(mu_f[0], mu_f[1]) : point.energy);
  trace.output(trial_results, Workspace::singular_pole,
               poles.singular_pole(below_grid, setup_.pdf ? setup_.pdf_set->q_min() : 0));
  for (int i = 0; i < std::ssize(draw.cells); ++i)
    trace.output(trial_results, Workspace::cells + i, draw.cells[i]);
  trace.output(trial_points, columns.alpha_s(),
               setup_.pdf ? setup_.pdf->alpha_s(densities, square(scales.mu_r))
                          : two_loop_alpha_s(setup_.model.alpha_s, scales.mu_r));
  trace.output(trial_points, columns.helicity_choice(), random());
  trace.output(trial_points, columns.flow_choice(), random());
  return trace.kernel();
}

void Integrand::compile() {
  const graph::Kernel trial = trace_trial();
  trial_program_ = backend::compile(trial, setup_.target);
  summed_.emplace(
      matrix_element_,
      amplitude::Options{.t_channel_widths = setup_.t_channel_widths, .precision = setup_.precision},
      setup_.target);
  weight_program_ = backend::compile(weight_kernel(), setup_.target);
  // Look-ups and library functions make a trial's operations several times dearer than a matrix element's.
  cost_ = static_cast<double>(4 * trial.operations() + summed_->source().kernel.operations());
  channel_table_.emplace(backend::Queue(setup_.target), phase_space_.table());
  publish_sampler();
}

void Integrand::compile_selection() {
  if (!selection_)
    selection_.emplace(
        matrix_element_,
        amplitude::Options{
            .t_channel_widths = setup_.t_channel_widths, .selects = true, .flows_by_diagram = true},
        setup_.target);
}

void Integrand::publish_sampler() { sampler_table_.emplace(backend::Queue(setup_.target), sampler_.table()); }

void Integrand::launch(Workspace& workspace, const backend::Batch& numbers, const Trials& trials,
                       const CompiledMatrixElement& matrix_element) const {
  const auto seed = static_cast<std::uint64_t>(setup_.settings.iseed);
  const std::array<double, trial_parameters> parameters{
      static_cast<double>(seed & UINT32_MAX), static_cast<double>(seed >> 32U),
      static_cast<double>(index_ * phases + trials.phase), static_cast<double>(trials.first)};
  trial_program_->launch(
      workspace.queue, trials.count,
      {{&numbers, &workspace.points, &workspace.trials},
       {&*sampler_table_, &*channel_table_, setup_.pdf_values ? &*setup_.pdf_values : nullptr},
       parameters});
  matrix_element.launch(workspace.queue, trials.count, workspace.points, workspace.matrix_elements);
}

void Integrand::evaluate(Workspace& workspace, const Trials& trials, double factor) const {
  launch(workspace, workspace.counting, trials, *summed_);
  weight_program_->launch(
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
