// The kernel of a trial between its proposal and its matrix element.

#include <bit>
#include <cmath>

#include "generator/cluster_scales.hpp"
#include "generator/integrand.hpp"
#include "generator/pole_weights.hpp"
#include "generator/strong_coupling.hpp"
#include "kinematics/observables.hpp"

namespace ampforge::generator {
namespace {

using graph::Real;
using kinematics::FourVector;

enum TrialBatch : std::uint8_t {
  trial_numbers,
  trial_points,
  trial_results,
  trial_proposals,
  trial_diagrams
};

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

}  // namespace

class Integrand::Tracer {
 public:
  explicit Tracer(const Integrand& integrand)
      : own_(integrand),
        setup_(integrand.setup_),
        random_(Proposal::random(trace_, 0)),
        draw_(integrand.sampling_.grids.draw(trace_.table(sampler_table),
                                             [this, column = int{Proposal::channel_choice}]() mutable {
                                               return trace_.input(trial_proposals, column++);
                                             })),
        point_(
            integrand.phase_space_.map(trace_.table(channel_table), draw_.channel, draw_.point, random_())) {}

  graph::Kernel run() {
    write_momenta();
    const std::vector<FourVector> laboratory = laboratory_final_momenta();
    Scales scales = event_scales(setup_.settings, laboratory, own_.cuts().masses(), own_.treatment_.scale);
    if (own_.treatment_.swapped) std::swap(scales.mu_f[0], scales.mu_f[1]);
    const Real bias = own_.treatment_.bias ? own_.treatment_.bias->number(laboratory) : 1;
    const graph::Mask faulty = is_faulty(scales) | !(bias > 0);
    graph::Mask passes = own_.cuts().pass(laboratory);
    const graph::Table clusterings = trace_.table(clustering_table);
    std::optional<ClusterScales> clustering;
    if (const std::optional<ClusterTable>& layout = own_.cluster_table_) {
      clustering.emplace(
          setup_.settings, own_.beams_, *layout, clusterings,
          cluster(setup_.settings, *layout, clusterings, point_.momenta, clustering_guide(*layout)), scales);
      scales = clustering->scales();
      // Until its diagram is drawn, the clustering must not close a trial.
      passes &= layout->draws_by_square ? clustering->passes() | !has_diagram() : clustering->passes();
    }

    const std::array<Real, 2> density_scales = mixed(clustering ? clustering->density_scales() : scales.mu_f);
    const auto [member, luminosity] = draw_member(luminosities(density_scales), random_());
    const PoleWeights poles(own_.channels_, point_);
    Real factor = trace_.input(trial_proposals, Proposal::weight) * draw_.weight * point_.weight *
                  poles.share(draw_.channel) * luminosity * narrow_width_factor() * bias;
    own_.weight_record().trace([this](int column, const Real& value) { result(column, value); }, bias,
                               point_.x, density_scales, clustering, setup_.pdf && setup_.settings.pdfwgt,
                               [this, own = member](const Real& line) { return ladder_slot(own, line); });
    if (clustering && setup_.settings.ickkw > 0) {
      factor *= merging_weight(*clustering, member);
      write_history(clustering->clustered());
    } else {
      result(Workspace::diagram, draw_.channel);
    }

    // Momenta that are NaN would fail the cuts unnoticed.
    Real energies;
    for (const FourVector& p : point_.momenta) energies += p.e;
    result(Workspace::factor,
           select(point_.open & (passes | !equal(energies, energies)), select(faulty, NAN, factor), 0));
    result(Workspace::acceptance, random_());
    result(Workspace::roulette, random_());
    result(Workspace::pole_sum, poles.sum());
    result(Workspace::member, member);
    result(Workspace::shuffle, random_());
    result(Workspace::boost, point_.boost);
    const bool has_own_scale = own_.beams_.hadrons() > 0 || own_.treatment_.scale ||
                               (clustering && setup_.settings.clusters_scale());
    result(Workspace::scale, has_own_scale ? max(scales.mu_f[0], scales.mu_f[1]) : point_.energy);
    result(Workspace::singular_pole,
           poles.singular_pole(is_below_grid(density_scales), setup_.pdf ? setup_.pdf_set->q_min() : 0));
    for (int i = 0; i < std::ssize(draw_.cells); ++i) result(Workspace::cells + i, draw_.cells[i]);
    const amplitude::Columns columns = own_.matrix_element_.columns();
    trace_.output(trial_points, columns.alpha_s(), alpha_s(square(scales.mu_r)));
    trace_.output(trial_points, columns.scale(), scales.mu_r);
    trace_.output(trial_points, columns.helicity_choice(), random_());
    trace_.output(trial_points, columns.flow_choice(), random_());
    return trace_.kernel();
  }

 private:
  void result(int column, const Real& value) { trace_.output(trial_results, column, value); }

  void write(TrialBatch batch, int first_column, std::span<const FourVector> momenta) {
    for (const FourVector& p : momenta) {
      for (const Real& component : {p.e, p.x, p.y, p.z}) trace_.output(batch, first_column++, component);
    }
  }

  [[nodiscard]] graph::Mask has_diagram() { return trace_.parameter(diagram_parameter) > 0; }

  [[nodiscard]] Real clustering_guide(const ClusterTable& layout) {
    const Real own = guide_in_channel(layout, trace_.table(clustering_table), draw_.channel, random_());
    if (!layout.draws_by_square) return own;
    const Real drawn = trace_.table(diagram_table)
                           .row(trace_.input(trial_diagrams, amplitude::Columns::diagram),
                                static_cast<double>(own_.selection().diagrams.size()))[0];
    return select(has_diagram() & (drawn >= 0), drawn, own);
  }

  /// The matrix element gets them in the frame of `me_frame`.
  void write_momenta() {
    std::vector<FourVector> momenta = point_.momenta;
    if (const process::Subset legs = own_.treatment_.frame; legs != 0) {
      write(trial_results, Workspace::record, momenta);
      const FourVector frame = summed(momenta, legs);
      const Real mass = sqrt(mass_squared(frame));
      for (FourVector& p : momenta) p = boost_from_rest(p, {frame.e, -frame.x, -frame.y, -frame.z}, mass);
      // Exactly at rest, its spin is along z and not along the rounding error.
      if (std::has_single_bit(legs)) momenta[std::countr_zero(legs)] = {mass, 0, 0, 0};
    }
    write(trial_points, amplitude::Columns::momentum(0, 0), momenta);
  }

  [[nodiscard]] std::vector<FourVector> laboratory_final_momenta() const {
    const double turn = own_.treatment_.swapped ? -1 : 1;
    std::vector<FourVector> momenta;
    for (const FourVector& p : std::span(point_.momenta).subspan(own_.recursion().incoming())) {
      const FourVector moved = boost_along_z(p, point_.boost);
      momenta.push_back({moved.e, moved.x, turn * moved.y, turn * moved.z});
    }
    return momenta;
  }

  /// MadEvent 3.5.7 computes a subprocess and its mirror image together, and exchanges the scales in the
  /// image. Doing so at random gives its cross section and keeps the beams alike.
  [[nodiscard]] std::array<Real, 2> mixed(const std::array<Real, 2>& scales) {
    const graph::Mask exchanged = own_.treatment_.mixes_scales ? random_() < 0.5 : false;
    return {select(exchanged, scales[1], scales[0]), select(exchanged, scales[0], scales[1])};
  }

  /// Whether a user's scale is no positive number.
  [[nodiscard]] graph::Mask is_faulty(const Scales& scales) const {
    return own_.treatment_.scale ? !((scales.mu_r > 0) & (scales.mu_f[0] > 0) & (scales.mu_f[1] > 0)) : false;
  }

  [[nodiscard]] graph::Mask is_below_grid(const std::array<Real, 2>& scales) const {
    graph::Mask below = false;
    for (int side = 0; side < 2; ++side) {
      if (own_.beams_.sides.at(side).hadron) below |= scales.at(side) < setup_.pdf_set->q_min();
    }
    return below;
  }

  [[nodiscard]] Real alpha_s(const Real& q2) {
    return setup_.pdf ? setup_.pdf->alpha_s(trace_.table(pdf_table), q2)
                      : two_loop_alpha_s(setup_.model.alpha_s, sqrt(q2));
  }

  /// Of each member: the product of x f(x) over the hadron beams.
  [[nodiscard]] std::vector<Real> luminosities(const std::array<Real, 2>& scales) {
    std::vector<Real> products(own_.members_.size(), 1);
    for (int side = 0; side < 2; ++side) {
      const Beam& beam = own_.beams_.sides.at(side);
      if (!beam.hadron) continue;
      std::vector<int> pdgs;
      for (const process::Subprocess& member : own_.members_)
        pdgs.push_back(code_in_proton(setup_.model, beam, member.particles[side]));
      const std::vector<Real> values =
          setup_.pdf->xfx(trace_.table(pdf_table), point_.x.at(side), square(scales.at(side)), pdgs);
      for (std::size_t i = 0; i < values.size(); ++i) products[i] *= values[i];
    }
    return products;
  }

  /// The area under a resonance goes as one over its width, which may have been raised.
  [[nodiscard]] double narrow_width_factor() const {
    double factor = 1;
    for (const process::Resonance& resonance : own_.recursion().resonances)
      factor *= setup_.model.width(resonance.particle) / setup_.card_model.width(resonance.particle);
    return factor;
  }

  /// The place of a ladder line's flavour in the PDF table.
  [[nodiscard]] Real ladder_slot(const Real& member, const Real& line) {
    const auto lines = static_cast<double>(own_.cluster_table_->ladder_lines.size());
    return trace_.table(flavour_table)
        .row(member * lines + line, lines * static_cast<double>(own_.members_.size()))[0];
  }

  [[nodiscard]] Real merging_weight(const ClusterScales& clustering, const Real& member) {
    const Real couplings = clustering.coupling_ratio([this](const Real& q2) { return alpha_s(q2); });
    if (!setup_.pdf || !setup_.settings.pdfwgt) return couplings;
    return couplings *
           clustering.density_ratio(point_.x, [&](const Real& line, const Real& x, const Real& q2) {
             return setup_.pdf->xfx_in_slot(trace_.table(pdf_table), x, q2, ladder_slot(member, line));
           });
  }

  void write_history(const Clustered& clustered) {
    result(Workspace::diagram, clustered.guide);
    int column = own_.history_column();
    result(column++, clustered.outcome);
    for (const Clustered::Vertex& vertex : clustered.vertices) {
      result(column++, vertex.name);
      result(column++, vertex.scale);
    }
  }

  const Integrand& own_;
  const RunSetup& setup_;
  graph::Trace trace_;
  sampling::RandomStream random_;
  sampling::AdaptiveSampler::Draw draw_;
  Kinematics point_;
};

graph::Kernel Integrand::trace_trial() const { return Tracer(*this).run(); }

}  // namespace ampforge::generator
