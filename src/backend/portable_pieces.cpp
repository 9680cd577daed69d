#include "backend/portable_pieces.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace ampforge::backend::portable {
namespace {

using graph::Node;
using graph::Op;

constexpr std::size_t piece_nodes = 250;

/// A piece reads such a leaf for itself. A `load` is passed on, since its place may be written later.
bool is_read_again(const Node& node) { return node.operands[0] < 0 && node.op != Op::load; }

/// The index of each node's last user.
std::vector<std::size_t> last_uses(const std::vector<Node>& nodes) {
  std::vector<std::size_t> last(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const std::int32_t operand : nodes[i].operands) {
      if (operand >= 0) last[operand] = i;
    }
  }
  return last;
}

}  // namespace

Pieces::Pieces(const graph::Routine& whole) {
  const std::vector<Node>& nodes = whole.nodes;
  const std::vector<std::size_t> last_use = last_uses(nodes);
  const std::size_t length = nodes.size() / (nodes.size() / piece_nodes + 1) + 1;
  const auto word = static_cast<std::uint16_t>(whole.row_width);
  std::map<std::size_t, std::uint32_t> units;  // Where each passed value waits.
  std::vector<std::uint32_t> free_units;

  for (std::size_t first = 0; first < nodes.size(); first += length) {
    const std::size_t end = std::min(first + length, nodes.size());
    std::vector<Node>& piece = routines.emplace_back(graph::Routine{.row_width = word + 1}).nodes;
    std::map<std::size_t, std::int32_t> positions;
    const auto add = [&](std::size_t index, const Node& node) {
      piece.push_back(node);
      return positions[index] = static_cast<std::int32_t>(piece.size() - 1);
    };
    const auto fetch = [&](std::size_t index) {
      if (positions.contains(index)) return positions[index];
      if (is_read_again(nodes[index])) return add(index, nodes[index]);
      return add(index, {Op::load, nodes[index].type, word, {-1, -1, -1}, units.at(index)});
    };

    for (std::size_t index = first; index < end; ++index) {
      Node node = nodes[index];
      if (is_read_again(node)) continue;
      for (std::int32_t& operand : node.operands) {
        if (operand >= 0) operand = fetch(operand);
      }
      const std::int32_t position = add(index, node);
      if (last_use[index] < end) continue;
      if (free_units.empty()) free_units.push_back(std::exchange(passed_units, passed_units + 2));
      units[index] = free_units.back();
      free_units.pop_back();
      piece.push_back({Op::store, node.type, word, {position, -1, -1}, units[index]});
    }
    for (const auto& [index, position] : positions) {
      if (last_use[index] < end && units.contains(index)) free_units.push_back(units.extract(index).mapped());
    }
  }
}

}  // namespace ampforge::backend::portable
