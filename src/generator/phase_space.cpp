#include "generator/phase_space.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <optional>

namespace ampforge::generator {
namespace {

using graph::Real;
using kinematics::FourVector;
using kinematics::Mapped;
using std::numbers::pi;

constexpr double picobarn_gev2 = 0.3893793721e9;  // (hbar c)^2. Source: PDG, physical constants.
/// A pole that no cut screens is followed down to this share of the hard scale, where `PoleWeights` notices
/// it.
constexpr double unscreened = 1e-13;
constexpr double isotropic = 1e30;

}  // namespace

PhaseSpace::PhaseSpace(const Channels& channels, const Cuts& cuts, const Beams& beams,
                       std::vector<double> incoming_masses)
    : beams_(beams),
      incoming_masses_(std::move(incoming_masses)),
      masses_(cuts.masses().begin(), cuts.masses().end()),
      channels_(static_cast<int>(channels.sampled.size())) {
  for (const Channel& channel : channels.sampled) {
    for (const Branching& step : channel.branchings) add_branching(channels, channel, step, cuts);
  }
}

void PhaseSpace::add_branching(const Channels& channels, const Channel& channel, const Branching& step,
                               const Cuts& cuts) {
  const auto number = [&](unsigned system) {
    const auto found =
        std::ranges::find(channel.branchings, system, [](const Branching& b) { return b.first | b.second; });
    return std::has_single_bit(system)
               ? std::countr_zero(system)
               : static_cast<double>(std::ssize(masses_) + (found - channel.branchings.begin()));
  };
  const auto largest_pt_cut = [&](unsigned system) {
    double largest = 0;
    for (; system != 0; system &= system - 1)
      largest = std::max(largest, cuts.min_pt(std::countr_zero(system)));
    return largest;
  };
  const auto own_pt_cut = [&](unsigned system) {
    return std::has_single_bit(system) ? largest_pt_cut(system) : 0;
  };
  const unsigned all = (1U << masses_.size()) - 1;
  const unsigned system = step.first | step.second;
  const double s_max = beams_.energy() * beams_.energy();
  const double hard = beams_.hadrons() > 0 ? std::max(cuts.min_shat(), 100.0) : s_max;

  std::array<double, fields> row{number(step.first), number(step.second), cuts.min_mass_squared(system),
                                 std::min(cuts.max_mass_squared(system), s_max)};
  if (system == all)
    row[lowest] = std::max(
        {row[lowest], cuts.min_shat(), std::pow(incoming_masses_.front() + incoming_masses_.back(), 2)});
  // Without a pole, the density starts to fall at the hard scale.
  row[softening] = row[knee] = std::max(std::pow(4 * largest_pt_cut(system), 2), hard);
  if (step.resonance >= 0) {
    const Pole& resonance = channels.poles[step.resonance];
    row[pole] = resonance.mass * resonance.mass;
    const bool reached =
        row[pole] > row[lowest] - 5 * resonance.mass * resonance.width && row[pole] < row[highest];
    double threshold = 0;
    for (std::size_t i = 0; i < masses_.size(); ++i) threshold += (system >> i & 1U) * masses_[i];
    if (reached && resonance.mass > threshold) {
      row[mass_width] = resonance.mass * std::max(resonance.width, resonance.veto);
    } else if (row[pole] < row[highest]) {
      row[softening] = unscreened * hard + resonance.mass * resonance.width;
      row[knee] = hard;
    } else {
      row[pole] = 0;
    }
  }

  row[exchange_softening] = isotropic;
  row[least_transfer] = -isotropic;
  row[follows_beam] = step.exchange >= 0 || system == all ? 1 : 0;
  if (step.exchange >= 0) {
    const Pole& exchange = channels.poles[step.exchange];
    row[exchanged] = exchange.mass * exchange.mass;
    // Between a massless beam and one particle, -t is at least that particle's squared transverse momentum.
    const double screen = std::max(incoming_masses_[0] == 0 ? own_pt_cut(exchange.finals) : 0,
                                   incoming_masses_[1] == 0 ? own_pt_cut(all ^ exchange.finals) : 0);
    const bool outer = std::has_single_bit(exchange.finals) || std::has_single_bit(all ^ exchange.finals);
    if (screen > 0) row[least_transfer] = screen * screen;
    row[exchange_softening] = unscreened * hard + (outer ? 0 : std::pow(largest_pt_cut(all), 2));
    row[exchange_knee] = hard;
  }
  if (system == all) row[least_transverse] = std::max(own_pt_cut(step.first), own_pt_cut(step.second));
  table_.insert(table_.end(), row.begin(), row.end());
}

int PhaseSpace::dimensions() const {
  const int steps = static_cast<int>(masses_.size()) - 1;
  // Each step has a mass and two angles, less the overall azimuth and the mass of the whole.
  return steps == 0 ? beams_.hadrons() - 1 : 3 * steps - 2 + beams_.hadrons();
}

class PhaseSpace::Tracer {
 public:
  Tracer(const PhaseSpace& space, const graph::Table& table, const Real& channel, std::span<const Real> point)
      : space_(space),
        beams_(space.beams_),
        finals_(static_cast<int>(space.masses_.size())),
        table_(table),
        channel_(channel),
        point_(point.begin()),
        masses_(space.masses_.begin(), space.masses_.end()) {}

  Kinematics run(const Real& azimuth) {
    result_.weight = 1;
    result_.open = true;
    draw_masses();
    draw_incoming();
    draw_angles(azimuth);
    return std::move(result_);
  }

 private:
  /// The values that a field has in any channel.
  [[nodiscard]] std::vector<double> values_of(int step, Field which) const {
    std::vector<double> values;
    for (int channel = 0; channel < space_.channels_; ++channel)
      values.push_back(space_.table_[(channel * (finals_ - 1) + step) * fields + which]);
    std::ranges::sort(values);
    values.erase(std::unique(values.begin(), values.end()), values.end());
    return values;
  }

  [[nodiscard]] Real field(int step, Field which) const {
    const std::vector<double> values = values_of(step, which);
    return values.size() == 1
               ? values[0]
               : table_.row(channel_, space_.channels_, (finals_ - 1) * fields)[step * fields + which];
  }

  [[nodiscard]] Real mass_of(int step, Field part) const {
    const std::vector<double> systems = values_of(step, part);
    Real mass = masses_[static_cast<int>(systems[0])];
    for (const double system : std::span(systems).subspan(1))
      mass = select(equal(field(step, part), system), masses_[static_cast<int>(system)], mass);
    return mass;
  }

  Mapped draw_mass_squared(int step, const Real& low, const Real& high) {
    const Real uniform = *point_++;
    const Real width = field(step, mass_width);
    const Mapped smooth = kinematics::falling(
        uniform, low, high, max(low - field(step, pole), 0) + field(step, softening), field(step, knee));
    if (width.is_zero()) return smooth;
    const Mapped peak = kinematics::breit_wigner(uniform, low, high, field(step, pole), width);
    const graph::Mask peaked = (width > 0) & (low < field(step, pole) + 5 * width);
    return {select(peaked, peak.value, smooth.value), select(peaked, peak.jacobian, smooth.jacobian)};
  }

  void draw_masses() {
    if (finals_ == 1) result_.weight = 2 * pi / square(masses_[0]);
    Real spare = beams_.energy();  // The energy that the masses so far leave.
    for (const Real& mass : masses_) spare -= mass;
    for (int step = 0; step + 1 < finals_; ++step) {
      const bool whole = step + 2 == finals_;
      const Real parts = mass_of(step, first_part) + mass_of(step, second_part);
      if (whole && beams_.hadrons() == 0) {
        masses_.emplace_back(beams_.energy());
        break;
      }
      const auto least_energy = [&](Field part) {
        const Real pt = field(step, least_transverse);
        return pt.is_zero() ? mass_of(step, part) : sqrt(square(mass_of(step, part)) + square(pt));
      };
      const Real low = max(square(least_energy(first_part) + least_energy(second_part)), field(step, lowest));
      const Real high = min(square(parts + spare), field(step, highest));
      result_.open &= low < high;
      const auto [s, jacobian] = draw_mass_squared(step, low, high);
      masses_.push_back(sqrt(s));
      spare -= masses_.back() - parts;
      // dx1 dx2 f1 f2 = (d shat / shat) dy x1 f1 x2 f2
      result_.weight *= whole ? jacobian / s : jacobian / (2 * pi);
    }
    result_.energy = masses_.back();
  }

  void draw_incoming() {
    const Real& energy = result_.energy;
    const Real root_tau = energy / beams_.energy();
    Real shift = 1;
    if (beams_.hadrons() == 2) {
      const Real range = -2 * log(root_tau);
      shift = exp((*point_++ - 0.5) * range);
      result_.weight *= range;
    } else if (beams_.hadrons() == 1) {
      shift = beams_.sides[0].hadron ? root_tau : 1 / root_tau;
    }
    result_.x = {root_tau * shift, root_tau / shift};
    result_.boost = shift * beams_.boost();

    const std::vector<double>& masses = space_.incoming_masses_;
    if (beams_.is_decay) {
      result_.momenta = {{energy, 0, 0, 0}};
      result_.weight /= 2 * energy;
      return;
    }
    const bool massless = masses[0] == 0 && masses[1] == 0;
    const Real p = massless ? energy / 2 : kinematics::breakup_momentum(energy, masses[0], masses[1]);
    const auto energy_of = [&](double mass) { return mass == 0 ? p : sqrt(square(p) + mass * mass); };
    result_.momenta = {{energy_of(masses[0]), 0, 0, p}, {energy_of(masses[1]), 0, 0, -p}};
    result_.weight *= picobarn_gev2 / (4 * p * energy);
  }

  void draw_angles(const Real& azimuth) {
    // Of each system: its momentum, and what comes into it from the side of the first beam.
    std::vector<std::optional<std::pair<FourVector, FourVector>>> systems(masses_.size());
    const FourVector whole{result_.energy, 0, 0, 0};
    systems.back() = {whole, beams_.is_decay ? FourVector{1, 0, 0, 1} : result_.momenta[0]};
    const auto hand_down = [&](int step, Field part, const FourVector& p, const FourVector& incoming) {
      for (const double system : values_of(step, part)) {
        auto& known = systems[static_cast<int>(system)];
        const graph::Mask chosen = known ? equal(field(step, part), system) : true;
        known = {select(chosen, p, known ? known->first : p),
                 select(chosen, incoming, known ? known->second : incoming)};
      }
    };
    for (int step = finals_ - 2; step >= 0; --step) {
      const auto [parent, incoming] = *systems[finals_ + step];
      // A decay's axis is its line of flight, along which the angle is the daughters' share of the energy.
      const kinematics::Exchange exchange{select(field(step, follows_beam) > 0, incoming, whole),
                                          field(step, exchanged),
                                          field(step, exchange_softening),
                                          field(step, exchange_knee),
                                          field(step, least_transfer),
                                          field(step, least_transverse)};
      const Real polar = *point_++;
      const kinematics::Splitting parts =
          split(parent, masses_[finals_ + step], mass_of(step, first_part), mass_of(step, second_part),
                exchange, polar, step == finals_ - 2 ? azimuth : *point_++);
      result_.weight *= parts.weight;
      result_.open &= !(parts.weight <= 0);
      hand_down(step, first_part, parts.first, incoming);
      hand_down(step, second_part, parts.second, incoming - parts.first);
    }
    for (int i = 0; i < finals_; ++i) {
      FourVector& p = result_.momenta.emplace_back(systems[i]->first);
      p.e = sqrt(spatial_dot(p, p) + square(masses_[i]));
    }
  }

  const PhaseSpace& space_;
  const Beams& beams_;
  int finals_;
  const graph::Table& table_;
  Real channel_;
  std::span<const Real>::iterator point_;
  std::vector<Real> masses_;  ///< Of each system.
  Kinematics result_;
};

Kinematics PhaseSpace::map(const graph::Table& table, const Real& channel, std::span<const Real> point,
                           const Real& azimuth) const {
  return Tracer(*this, table, channel, point).run(azimuth);
}

}  // namespace ampforge::generator
