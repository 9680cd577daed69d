#include "process/diagrams.hpp"

namespace ampforge::process {
namespace {

using Subdiagrams = std::vector<DiagramParts>;

/// Appends each pair of a first and a second subdiagram, while `result` has fewer than `most`.
void append_pairs(const Subdiagrams& first, const Subdiagrams& second, std::size_t most,
                  Subdiagrams& result) {
  for (const DiagramParts& a : first) {
    for (const DiagramParts& b : second) {
      if (result.size() >= most) return;
      DiagramParts& both = result.emplace_back(a);
      both.propagators.insert(both.propagators.end(), b.propagators.begin(), b.propagators.end());
      both.vertices.insert(both.vertices.end(), b.vertices.begin(), b.vertices.end());
    }
  }
}

}  // namespace

double count_diagrams(const Recursion& recursion) {
  std::vector<double> counts;
  for (const Current& current : recursion.currents) {
    double count = current.joins.empty() ? 1 : 0;
    for (const Join& join : current.joins) {
      double product = 1;
      for (const int branch : join.currents) product *= branch == Join::open ? 1 : counts[branch];
      count += product;
    }
    counts.push_back(count);
  }
  double total = 0;
  for (const Closing& closing : recursion.closings)
    total += counts[closing.current] * counts[closing.amputated];
  return total;
}

std::vector<DiagramParts> list_diagram_parts(const Recursion& recursion, std::size_t most) {
  std::vector<Subdiagrams> below;
  for (const Current& current : recursion.currents) {
    Subdiagrams all(current.joins.empty() ? 1 : 0);
    for (const Join& join : current.joins) {
      Subdiagrams joined{{{}, {join.vertex}}};
      if (!current.amputated) joined[0].propagators.push_back(static_cast<int>(below.size()));
      for (const int branch : join.currents) {
        if (branch != Join::open)
          append_pairs(std::exchange(joined, {}), below[branch], most - all.size(), joined);
      }
      std::ranges::move(joined, std::back_inserter(all));
    }
    below.push_back(std::move(all));
  }
  Subdiagrams diagrams;
  for (const Closing& closing : recursion.closings)
    append_pairs(below[closing.current], below[closing.amputated], most, diagrams);
  return diagrams;
}

std::vector<Diagram> list_diagrams(const Recursion& recursion) {
  std::vector<Diagram> diagrams;
  for (const DiagramParts& parts : list_diagram_parts(recursion)) {
    Diagram& diagram = diagrams.emplace_back();
    for (const int index : parts.propagators)
      diagram.push_back({recursion.currents[index].subset, recursion.currents[index].particle});
  }
  return diagrams;
}

}  // namespace ampforge::process
