#include "process/diagram_layout.hpp"

#include <bit>
#include <map>

// NOLINTBEGIN(misc-no-recursion): over a tree with at most `max_legs` leaves.
namespace ampforge::process {
namespace {

/// The diagram as a tree that grows from the first leg. A line goes by the legs beyond it.
class TreeLayout {
 public:
  TreeLayout(const model::Model& model, const Recursion& recursion, const DiagramParts& diagram)
      : recursion_(recursion) {
    const Subset all = recursion.all_legs();
    for (int leg = 0; leg < std::ssize(recursion.legs); ++leg)
      lines_[leg == 0 ? all ^ 1U : 1U << leg] = {.particle = recursion.legs[leg].particle, .leg = leg};
    for (const int index : diagram.propagators) {
      const Current& current = recursion.currents[index];
      const Resonance beyond = recursion.s_channel(model, current);
      lines_[beyond.subset] = {
          .particle = beyond.particle, .decays = current.decays, .vetoed = current.vetoed};
    }
  }

  std::vector<DrawnLine> run() {
    const Subset root = recursion_.all_legs() ^ 1U;
    std::vector<Subset> spine;  // The lines that end at a vertex between the incoming legs.
    int depth = 0;
    for (Subset line = root; line == root || (holds_beam(line) && !std::has_single_bit(line));) {
      spine.push_back(line);
      for (const Subset branch : final_branches(line)) {
        depth = std::max(depth, height(branch));
        line ^= branch;
      }
    }

    const double x = depth == 1 ? 0.5 : std::max(0.2, 1.0 / (depth + 1));
    Spot previous{0, recursion_.incoming() == 2 ? 0 : 0.5};
    for (const Subset line : spine) {
      Spot vertex{x, place_branches(line, x)};
      // Drawn in from the edges, so that the outer legs meet at an angle.
      if (spine.size() > 1) vertex.y = 0.5 + 0.66 * (vertex.y - 0.5);
      if (recursion_.incoming() == 1) previous.y = vertex.y;
      for (const Subset branch : final_branches(line)) lines_[branch].from = vertex;
      lines_[line].from = previous;
      lines_[line].to = previous = vertex;
    }
    if (recursion_.incoming() == 2) {
      lines_[2].from = {0, 1};
      lines_[2].to = previous;
    }

    std::vector<DrawnLine> lines;
    for (const auto& entry : lines_) lines.push_back(entry.second);
    return lines;
  }

 private:
  [[nodiscard]] bool holds_beam(Subset line) const { return recursion_.incoming() == 2 && (line & 2U) != 0; }

  /// The lines that leave the vertex at which `line` ends, but for one that leads to the second beam.
  [[nodiscard]] std::vector<Subset> final_branches(Subset line) const {
    std::vector<Subset> branches;
    Subset left = line;
    for (auto other = std::make_reverse_iterator(lines_.find(line)); other != lines_.rend(); ++other) {
      if ((other->first & ~left) != 0) continue;
      left ^= other->first;
      if (!holds_beam(other->first)) branches.push_back(other->first);
    }
    std::ranges::sort(branches, {}, [](Subset branch) { return std::countr_zero(branch); });
    return branches;
  }

  /// The most lines on a way to a final leg, with this one.
  [[nodiscard]] int height(Subset line) const {
    int most = 0;
    for (const Subset branch : final_branches(line)) most = std::max(most, height(branch));
    return most + 1;
  }

  /// Places the ends of the branches of a vertex at `x`, and returns the y of the middle one.
  double place_branches(Subset line, double x) {
    const int finals = static_cast<int>(recursion_.legs.size()) - recursion_.incoming();
    std::vector<double> ends;
    for (const Subset branch : final_branches(line)) {
      Spot& end = lines_[branch].to;
      end.x = x + (1 - x) / height(branch);
      if (std::has_single_bit(branch)) {
        end.y = finals == 1 ? 0.5 : next_row_++ / (finals - 1.0);
      } else {
        end.y = place_branches(branch, end.x);
      }
      for (const Subset next : final_branches(branch)) lines_[next].from = end;
      ends.push_back(end.y);
    }
    return (ends[(ends.size() - 1) / 2] + ends[ends.size() / 2]) / 2;
  }

  const Recursion& recursion_;
  std::map<Subset, DrawnLine> lines_;
  int next_row_ = 0;
};

}  // namespace

std::vector<DrawnLine> lay_out(const model::Model& model, const Recursion& recursion,
                               const DiagramParts& diagram) {
  return TreeLayout(model, recursion, diagram).run();
}

}  // namespace ampforge::process
// NOLINTEND(misc-no-recursion)
