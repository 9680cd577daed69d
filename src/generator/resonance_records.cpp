#include "generator/resonance_records.hpp"

#include <algorithm>
#include <optional>

#include "generator/final_state.hpp"

namespace ampforge::generator {
namespace {

/// The particle that takes a line's place in a member of its group. `own` caches the member's diagrams, which
/// are needed only where charge does not decide.
int counterpart(const model::Model& model, const Line& line, const process::Subprocess& member,
                std::optional<process::Recursion>& own) {
  const model::Particle& pattern = model.particles[line.particle];
  double charge = 0;
  for (const int leg : members_of(line.legs)) charge += model.particles[member.particles[leg]].charge;
  std::vector<int> fitting;
  for (int index = 0; index < std::ssize(model.particles); ++index) {
    const model::Particle& other = model.particles[index];
    if (other.mass == pattern.mass && other.width == pattern.width && other.spin == pattern.spin &&
        std::abs(other.colour) == std::abs(pattern.colour) && std::abs(other.charge - charge) < 1e-3)
      fitting.push_back(index);
  }
  if (fitting.size() == 1) return fitting[0];
  if (!own) own = build_recursion(model, member.recipe);
  for (const process::Current& current : own->currents) {
    const Line found = line_of(model, *own, {current.subset, current.particle});
    if (!current.amputated && found.legs == line.legs && std::ranges::count(fitting, found.particle) > 0)
      return found.particle;
  }
  return line.particle;
}

}  // namespace

ResonanceRecords::ResonanceRecords(const model::Model& model, const process::Recursion& recursion,
                                   std::span<const Graph> graphs,
                                   std::span<const process::Subprocess> members) {
  for (const Graph& graph : graphs) {
    Candidates& candidates = by_graph_.emplace_back(Candidates{resonant_lines(model, recursion, graph)});
    for (const Resonant& line : candidates.lines)
      candidates.particles.push_back(&particles_[*std::ranges::find(graph.lines, line.legs, &Line::legs)]);
  }
  for (const process::Subprocess& member : members) {
    std::optional<process::Recursion> own;
    for (auto& [line, particles] : particles_) particles.push_back(counterpart(model, line, member, own));
  }
}

std::vector<ResonanceRecords::Record> ResonanceRecords::find(std::size_t graph, std::size_t member,
                                                             std::span<const kinematics::FourVector> momenta,
                                                             double bwcutoff) const {
  const Candidates& candidates = by_graph_[graph];
  if (candidates.lines.empty()) return {};
  const std::vector<graph::Mask> near = on_shell(candidates.lines, momenta, bwcutoff);
  std::vector<Record> records;
  for (std::size_t i = near.size(); i-- > 0;) {
    if (near[i].literal) records.push_back({candidates.lines[i].legs, (*candidates.particles[i])[member]});
  }
  return records;
}

}  // namespace ampforge::generator
