#include "generator/graphs.hpp"

#include <algorithm>
#include <bit>

#include "kinematics/observables.hpp"

namespace ampforge::generator {
namespace {

/// The lines and legs that meet at the vertex where these legs part.
std::vector<Line> daughters_of(const process::Recursion& recursion, std::span<const Line> lines,
                               process::Subset legs) {
  std::vector<Line> daughters;
  process::Subset left = legs;
  for (std::size_t i = lines.size(); i-- > 0;) {
    if (lines[i].legs == legs || (lines[i].legs & ~left) != 0) continue;
    daughters.push_back(lines[i]);
    left ^= lines[i].legs;
  }
  for (; left != 0; left &= left - 1)
    daughters.push_back({left & -left, recursion.legs[std::countr_zero(left)].particle});
  return daughters;
}

}  // namespace

Line line_of(const model::Model& model, const process::Recursion& recursion,
             const process::Propagator& propagator) {
  if ((propagator.subset >> (recursion.incoming() - 1) & 1U) == 0)
    return {propagator.subset, propagator.particle};
  return {recursion.all_legs() ^ propagator.subset, model.particles[propagator.particle].anti};
}

Graph::Graph(const model::Model& model, const process::Recursion& recursion,
             const process::Diagram& diagram) {
  for (const process::Propagator& propagator : diagram)
    lines.push_back(line_of(model, recursion, propagator));
  std::ranges::sort(lines);
  const auto is_coloured = [&](const Line& line) { return model.particles[line.particle].colour != 1; };
  const auto add_vertex = [&](const Line& mother) {
    if (!is_coloured(mother)) return;
    const std::vector<Line> daughters = daughters_of(recursion, lines, mother.legs);
    // A colourless leg adds no power, as in g g h and g g g h.
    strong_order += std::max(0, static_cast<int>(std::ranges::count_if(daughters, is_coloured)) - 1);
  };
  for (const Line& line : lines) add_vertex(line);
  const int root = recursion.incoming() - 1;
  add_vertex({recursion.all_legs() ^ (1U << root), recursion.legs[root].particle});
}

bool is_forced(const process::Recursion& recursion, const Line& line) {
  return std::ranges::find(recursion.resonances, line.legs, &process::Resonance::subset) !=
         recursion.resonances.end();
}

std::vector<Resonant> resonant_lines(const model::Model& model, const process::Recursion& recursion,
                                     const Graph& graph) {
  std::vector<Resonant> found;
  for (const Line& line : graph.lines) {
    Resonant own{line.legs, model.mass(line.particle), model.width(line.particle),
                 is_forced(recursion, line)};
    if (recursion.is_t_channel(line.legs) || own.width == 0 || (!own.forced && own.width >= 0.1 * own.mass))
      continue;
    bool only_radiates = false;
    for (const Line& daughter : daughters_of(recursion, graph.lines, line.legs)) {
      if (daughter.particle != line.particle || own.forced) continue;
      const auto twin = std::ranges::find(found, daughter.legs, &Resonant::legs);
      only_radiates = only_radiates || twin == found.end() || twin->forced;
      own.twin = static_cast<int>(twin - found.begin());
    }
    if (!only_radiates) found.push_back(own);
  }
  return found;
}

std::vector<graph::Mask> on_shell(std::span<const Resonant> lines,
                                  std::span<const kinematics::FourVector> momenta, double bwcutoff) {
  std::vector<graph::Real> offsets;
  std::vector<graph::Mask> near;
  for (const Resonant& line : lines) {
    const graph::Real& offset =
        offsets.emplace_back(abs(sqrt(mass_squared(summed(momenta, line.legs))) - line.mass));
    graph::Mask own = line.forced ? true : offset < bwcutoff * line.width;
    if (line.twin >= 0) {
      own &= offset <= offsets[line.twin];
      near[line.twin] &= !own;
    }
    near.push_back(own);
  }
  return near;
}

}  // namespace ampforge::generator
