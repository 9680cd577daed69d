#include <algorithm>

#include "generator/guide.hpp"
#include "generator/workspace.hpp"
#include "kinematics/observables.hpp"

namespace ampforge::generator {
namespace {

using graph::Real;
using kinematics::FourVector;

/// Puts identical particles in order of transverse momentum, which leaves the network less to learn.
void sort_identical(std::vector<FourVector>& momenta, process::Subset exchangeable) {
  for (std::size_t last = 1; last < momenta.size(); ++last) {
    for (std::size_t leg = last; (exchangeable >> leg & 1U) != 0; --leg) {
      const FourVector first = momenta[leg - 1];
      const graph::Mask swaps = pt_squared(first) < pt_squared(momenta[leg]);
      momenta[leg - 1] = select(swaps, momenta[leg], first);
      momenta[leg] = select(swaps, first, momenta[leg]);
    }
  }
}

/// The sum over the rings through all coloured legs of the product of their links. A colour joins an
/// anticolour with one over their invariant, and the end of one quark line the start of the next with 1.
/// Source: S. Parke and T. Taylor, Phys. Rev. Lett. 56 (1986) 2459, for the form.
Real antenna_sum(std::span<const int> colours, const std::vector<std::vector<Real>>& invariants) {
  constexpr std::size_t most_legs = 9;  // The work doubles with each.
  std::vector<int> legs;
  for (int leg = 0; leg < std::ssize(colours); ++leg) {
    if (colours[leg] != 1) legs.push_back(leg);
  }
  const std::size_t count = legs.size();
  if (count < 2 || count > most_legs) return 1;
  const auto link = [&](std::size_t from, std::size_t to) -> Real {
    const bool ends = colours[legs[from]] == -3;
    if (ends != (colours[legs[to]] == 3)) return 0;
    return ends ? 1 : 1 / invariants[legs[std::max(from, to)]][legs[std::min(from, to)]];
  };
  // By the set of legs that a path from the first has visited, and its last one.
  std::vector<std::vector<Real>> paths(std::size_t{1} << count, std::vector<Real>(count));
  paths[1][0] = 1;
  for (std::size_t visited = 3; visited < paths.size(); visited += 2) {
    for (std::size_t last = 1; last < count; ++last) {
      for (std::size_t before = 0; (visited >> last & 1U) != 0 && before < count; ++before) {
        if (before != last) paths[visited][last] += paths[visited ^ 1U << last][before] * link(before, last);
      }
    }
  }
  Real sum;
  for (std::size_t last = 1; last < count; ++last) sum += paths.back()[last] * link(last, 0);
  return sum.is_zero() ? 1 : sum;
}

}  // namespace

GuideFeatures::GuideFeatures(const model::Model& model, const process::Recursion& recursion,
                             const Channels& channels) {
  graph::Trace trace;
  const amplitude::Columns columns{static_cast<int>(recursion.legs.size())};
  std::vector<FourVector> momenta;
  std::vector<int> colours;  // As if all were outgoing.
  for (int leg = 0; leg < columns.legs; ++leg) {
    const auto part = [&](int mu) { return trace.input(0, amplitude::Columns::momentum(leg, mu)); };
    momenta.push_back({part(0), part(1), part(2), part(3)});
    const model::Particle& particle = model.particles[recursion.legs[leg].particle];
    colours.push_back(recursion.legs[leg].incoming ? model.particles[particle.anti].colour : particle.colour);
  }
  sort_identical(momenta, channels.exchangeable);
  const int incoming = recursion.incoming();
  const Real shat = mass_squared(kinematics::summed(momenta, (1U << incoming) - 1));

  std::vector<std::vector<Real>> invariants(momenta.size());
  for (int i = 0; i < columns.legs; ++i) {
    for (int j = 0; j < i; ++j)
      invariants[i].push_back(i < incoming ? 1 : max(2 * dot(momenta[i], momenta[j]) * (1 / shat), 1e-14));
  }
  std::vector<Real> values{antenna_sum(colours, invariants), shat, trace.input(0, columns.alpha_s()),
                           trace.input(1, Workspace::pole_sum)};
  for (const Pole& pole : channels.poles) {
    if (pole.width == 0 || values.size() >= most / 2) continue;
    const Real offset =
        mass_squared(summed(std::span(momenta).subspan(incoming), pole.finals)) - pole.mass * pole.mass;
    values.push_back(square(offset) + square(Real{pole.mass * pole.width}));
  }
  for (int i = incoming; i < columns.legs; ++i)
    values.insert(values.end(), invariants[i].begin(), invariants[i].end());

  count = std::min(static_cast<int>(values.size()), most);
  for (int column = 0; column < count; ++column) trace.output(2, column, log(max(values[column], 1e-300)));
  kernel = trace.kernel();
}

}  // namespace ampforge::generator
