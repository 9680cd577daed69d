#include "process/diagrams.hpp"

namespace ampforge::process {
namespace {

std::vector<Diagram> combine(const std::vector<Diagram>& first, const std::vector<Diagram>& second) {
  std::vector<Diagram> both;
  for (const Diagram& a : first) {
    for (const Diagram& b : second) {
      Diagram& diagram = both.emplace_back(a);
      diagram.insert(diagram.end(), b.begin(), b.end());
    }
  }
  return both;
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

std::vector<Diagram> list_diagrams(const Recursion& recursion) {
  std::vector<std::vector<Diagram>> parts;
  for (const Current& current : recursion.currents) {
    std::vector<Diagram> all(current.joins.empty() ? 1 : 0);
    for (const Join& join : current.joins) {
      std::vector<Diagram> joined(1);
      if (!current.amputated) joined[0].push_back({current.subset, current.particle, static_cast<int>(parts.size())});
      for (const int branch : join.currents) {
        if (branch != Join::open) joined = combine(joined, parts[branch]);
      }
      all.insert(all.end(), joined.begin(), joined.end());
    }
    parts.push_back(std::move(all));
  }
  std::vector<Diagram> diagrams;
  for (const Closing& closing : recursion.closings) {
    for (Diagram& diagram : combine(parts[closing.current], parts[closing.amputated]))
      diagrams.push_back(std::move(diagram));
  }
  return diagrams;
}

}  // namespace ampforge::process
