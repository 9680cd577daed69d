#include "process/fingerprints.hpp"

#include <algorithm>

namespace ampforge::process {
namespace {

/// Negative, so that they also mark where a part of a key ends.
enum KeyMark : int {
  open_mark = -1,
  term_mark = -2,
  line_mark = -3,
  closing_mark = -4,
  leg_mark = -5,
  square_mark = -6
};

}  // namespace

std::vector<int> Fingerprints::of_currents(const Recursion& recursion) {
  std::vector<int> currents;
  for (const Current& current : recursion.currents) {
    std::vector<int> key;
    for (const Join& join : current.joins) {
      const model::Vertex& vertex = model_.vertices[join.vertex];
      std::vector<int> join_key;
      for (const int branch : join.currents)
        join_key.push_back(branch == Join::open ? open_mark : currents[branch]);
      for (const model::VertexTerm& term : vertex.terms)
        join_key.insert(join_key.end(), {term_mark, term.colour, term.lorentz, term.coupling});
      join_key.push_back(of(vertex.orders));
      join_key.push_back(vertex.unsupported.empty() ? -1 : join.vertex);
      key.push_back(of(join_key));
    }
    std::ranges::sort(key);
    const model::Particle& particle = model_.particles[current.particle];
    key.insert(key.end(),
               {line_mark, static_cast<int>(current.subset), particle.spin, particle.colour, particle.mass,
                particle.width, particle.propagator, particle.unsupported.empty() ? -1 : current.particle,
                static_cast<int>(current.vetoed), of(current.helicities)});
    currents.push_back(of(key));
  }
  return currents;
}

int Fingerprints::of(const Recursion& recursion) {
  const std::vector<int> currents = of_currents(recursion);
  std::vector<int> key;
  for (const Closing& closing : recursion.closings)
    key.push_back(of({closing_mark, currents[closing.current], currents[closing.amputated], closing.part}));
  std::ranges::sort(key);
  for (const Leg& leg : recursion.legs) {
    const auto first_equal = std::ranges::find(recursion.legs, leg) - recursion.legs.begin();
    key.insert(key.end(), {leg_mark, of(leg.helicities), leg.incoming ? -1 : static_cast<int>(first_equal)});
  }
  for (const auto& [first, second] : recursion.interferences)
    key.insert(key.end(), {square_mark, first, second});
  return of(key);
}

int Fingerprints::of(const std::vector<int>& key) {
  return numbers_.try_emplace(key, numbers_.size()).first->second;
}

}  // namespace ampforge::process
