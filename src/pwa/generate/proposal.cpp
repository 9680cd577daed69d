#include "pwa/generate/proposal.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

namespace ampforge::pwa {
namespace {

using kinematics::breakup_momentum;
using std::numbers::pi;

constexpr int volume_nodes = 256;
constexpr double largest_t = 12;  // Beyond t_min [GeV^2].

/// Near threshold the volume of n bodies grows as this power of the root of the kinetic energy.
int threshold_power(std::size_t bodies) { return 3 * static_cast<int>(bodies) - 5; }

/// `position` runs from 0 to 1 over the nodes.
Real interpolate(const graph::Table& table, double offset, const Real& position) {
  const Real scaled = clamp(position, 0, 1) * (volume_nodes - 1);
  const Real index = min(floor(scaled), volume_nodes - 2);
  const graph::Table::Row row = table.row(index, volume_nodes - 1, 1, offset);
  return row[0] + (scaled - index) * (row[1] - row[0]);
}

/// The volume of phase space, in the measure of DecayChannels, over its behaviour at threshold. The nodes are
/// even in the root of the kinetic energy, up to `reach`. Each body is added to the others by one integral.
std::vector<double> reduced_volume(const std::vector<double>& masses, double reach) {
  constexpr int steps = 64;
  std::vector<double> volume(volume_nodes, 1);
  double threshold = masses[0];
  for (std::size_t bodies = 2; bodies <= masses.size(); ++bodies) {
    const double added = masses[bodies - 1];
    const std::vector<double> fewer = volume;
    for (int node = 0; node < volume_nodes; ++node) {
      const double root = reach * std::max(1e-3, 1.0 * node / (volume_nodes - 1));
      const double total = threshold + added + root * root;
      Real sum = bodies == 2 ? breakup_momentum(total, threshold, added) : 0;
      // The inner kinetic energy is (root sin(angle))^2, which makes the integrand smooth at both ends.
      for (int step = 0; bodies > 2 && step < steps; ++step) {
        const double angle = pi / 2 * (step + 0.5) / steps;
        const double inner = root * std::sin(angle);
        sum += interpolate(graph::Table(fewer), 0, inner / reach) *
               std::pow(inner, threshold_power(bodies - 1)) *
               breakup_momentum(total, threshold + inner * inner, added) *
               (inner * root * std::cos(angle) * pi / steps);
      }
      volume[node] = sum.literal() / std::pow(root, threshold_power(bodies));
    }
    threshold += added;
  }
  return volume;
}

/// Two uniform numbers of 26 bits each, which is finer than an event file stores an angle.
std::array<Real, 2> split_in_two(const Real& uniform) {
  const Real whole = floor(uniform * 0x1p26);
  return {(whole + 0.5) * 0x1p-26, uniform * 0x1p26 - whole};
}

double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// For each bin, the chance to keep it, and then for each the bin to take in its place.
/// Source: A. J. Walker, ACM Trans. Math. Softw. 3 (1977) 253.
std::vector<double> alias_table(const std::vector<double>& contents) {
  const std::size_t bins = contents.size();
  const double mean = sum_of(contents) / static_cast<double>(bins);
  std::vector<double> table(2 * bins);
  std::vector<std::size_t> poor;
  std::vector<std::size_t> rich;
  for (std::size_t bin = 0; bin < bins; ++bin) {
    table[bin] = contents[bin] / mean;
    table[bins + bin] = static_cast<double>(bin);
    (table[bin] < 1 ? poor : rich).push_back(bin);
  }
  while (!poor.empty() && !rich.empty()) {
    const std::size_t donor = rich.back();
    table[bins + poor.back()] = static_cast<double>(donor);
    table[donor] -= 1 - table[poor.back()];
    poor.pop_back();
    if (table[donor] >= 1) continue;
    rich.pop_back();
    poor.push_back(donor);
  }
  return table;
}

}  // namespace

Proposal::Proposal(Production production, std::span<const std::vector<Resonance>> resonances)
    : production_(std::move(production)),
      channels_(production_.meson_masses(), resonances),
      sampler_(channels_.size(), channels_.decays()),
      table_(alias_table(production_.flux.contents)) {
  table_.insert(table_.end(), production_.flux.edges.begin(), production_.flux.edges.end());
  const std::vector<double> masses = production_.meson_masses();
  const std::vector<double> volume =
      reduced_volume(masses, std::sqrt(production_.high_mass - sum_of(masses)));
  table_.insert(table_.end(), volume.begin(), volume.end());
}

Real Proposal::draw_energy(const graph::Table& table, const Real& uniform) const {
  const auto bins = static_cast<double>(production_.flux.contents.size());
  const Real drawn = floor(uniform * bins);
  const Real rest = uniform * bins - drawn;
  const Real chance = table.row(drawn, bins)[0];
  const Mask is_kept = rest < chance;
  const graph::Table::Row edges =
      table.row(select(is_kept, drawn, table.row(drawn, bins, 1, bins)[0]), bins, 1, 2 * bins);
  const Real kept = min(chance, 1);
  return edges[0] +
         (edges[1] - edges[0]) * select(is_kept, rest, rest - kept) / select(is_kept, kept, 1 - kept);
}

Real Proposal::mass_shape(const graph::Table& table, const Real& mass) const {
  const std::vector<double> masses = production_.meson_masses();
  if (masses.size() == 1) return 1;
  const Real kinetic = max(mass - sum_of(masses), 1e-12);
  if (!production_.is_raubold_lynch) {
    const Real position = sqrt(kinetic) / std::sqrt(production_.high_mass - sum_of(masses));
    return 1 / (interpolate(table, static_cast<double>(table_.size() - volume_nodes), position) *
                integer_power(sqrt(kinetic), threshold_power(masses.size())));
  }
  // The method draws n - 2 masses evenly, and divides by the momenta that each decay would have with all the
  // energy.
  Real bound = integer_power(kinetic, static_cast<int>(masses.size()) - 2);
  double inner = masses[0];
  for (const double added : std::span(masses).subspan(1)) {
    bound *= breakup_momentum(kinetic + inner + added, inner, added);
    inner += added;
  }
  return 1 / bound;
}

Proposal::Trial Proposal::draw(const graph::Table& own, const graph::Table& grids,
                               sampling::RandomStream& random) const {
  const double target = production_.target.mass;
  const double recoil = production_.particles[1].mass;
  const Real energy = draw_energy(own, random());
  const Real total = sqrt(target * (target + 2 * energy));
  // Only the masses adapt: grids in the angles add more noise to the largest weights than they take away.
  sampling::AdaptiveSampler::Draw point = sampler_.draw(grids, random);
  for (int i = 0; i < channels_.decays(); ++i) {
    for (const Real& uniform : split_in_two(random())) point.point.push_back(uniform);
  }
  const std::array<Real, 2> direction = split_in_two(random());

  // The mass keeps to what this energy allows, so that the energies follow the flux.
  const Real high = min(total - recoil, production_.high_mass);
  const DecayChannels::Decayed x = channels_.decay(point.channel, point.point, production_.low_mass, high);
  Real weight = point.weight * x.weight * mass_shape(own, x.mass);
  if (x.mesons.size() > 1) weight /= high - production_.low_mass;

  const Real before = energy * target / total;
  const Real after = breakup_momentum(total, x.mass, recoil);
  const Real x_energy = sqrt(square(after) + square(x.mass));
  const Real least_t = 2 * before * (x_energy - after) - square(x.mass);
  const Real range = min(4 * before * after, largest_t);
  const Real from = max(production_.low_t - least_t, 0);
  const Real to = min(production_.high_t - least_t, range);
  const double slope = production_.slope;
  const auto integral = [&](const Real& t) { return slope == 0 ? t : exp(-slope * t); };
  const bool has_cuts = production_.low_t > 0 || std::isfinite(production_.high_t);
  const Real start = integral(has_cuts ? from : 0);
  const Real span = integral(has_cuts ? to : range) - start;
  const Real drawn = start + direction[0] * span;
  if (has_cuts) weight *= span / (integral(range) - integral(0));
  const Real cosine = clamp(1 - (slope == 0 ? drawn : -log(drawn) / slope) / (2 * before * after), -1, 1);
  const Real sine = sqrt(1 - square(cosine));
  const Complex azimuth = uniform_azimuth(direction[1]);

  Trial trial{{{energy, 0, 0, energy}, {energy + target, 0, 0, energy}},
              select((high > production_.low_mass) & (to > from), weight, 0),
              point.cells};
  for (const FourVector& at_rest : x.mesons) {
    // The decay has the axes of the helicity frame.
    const FourVector p = boost_along_z(at_rest, (x_energy + after) / x.mass);
    const Complex across = Complex(cosine * p.x + sine * p.z, p.y) * azimuth;
    trial.momenta.push_back(
        kinematics::boost_along_z({p.e, across.re, across.im, cosine * p.z - sine * p.x}, total / target));
    trial.momenta[1] += -trial.momenta.back();
  }
  return trial;
}

}  // namespace ampforge::pwa
