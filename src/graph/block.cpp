#include "graph/block.hpp"

#include <algorithm>

namespace ampforge::graph {
namespace {

std::size_t hash(const Node& node) {
  std::uint64_t value =
      node.payload ^ static_cast<std::uint64_t>(node.op) << 40U ^ std::uint64_t{node.place} << 20U;
  for (const std::int32_t operand : node.operands) {
    value = (value ^ value >> 29U ^ static_cast<std::uint32_t>(operand)) * 0x9E3779B97F4A7C15ULL;
  }
  return value >> 32U;
}

/// How often each node is used by an effect or by a node that an effect depends on. An effect uses itself.
std::vector<int> count_uses(const std::vector<Node>& nodes) {
  std::vector<int> uses(nodes.size());
  for (std::size_t i = nodes.size(); i-- > 0;) {
    if (nodes[i].is_effect()) uses[i] = 1;
    if (uses[i] == 0) continue;
    for (const std::int32_t operand : nodes[i].operands) {
      if (operand >= 0) ++uses[operand];
    }
  }
  return uses;
}

void fuse_products(std::vector<Node>& nodes, std::vector<int>& uses) {
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    Node& sum = nodes[i];
    if (uses[i] == 0 || (sum.op != Op::add && sum.op != Op::subtract)) continue;
    const auto fusable = [&](int side) {
      return uses[sum.operands[side]] == 1 && nodes[sum.operands[side]].op == Op::multiply;
    };
    // The later product is the one that the sum would wait for.
    int side = sum.operands[1] > sum.operands[0] ? 1 : 0;
    if (!fusable(side)) side = 1 - side;
    if (!fusable(side)) continue;
    const std::int32_t product = sum.operands[side];
    uses[product] = 0;
    sum.operands = {nodes[product].operands[0], nodes[product].operands[1], sum.operands[1 - side]};
    if (sum.op == Op::add) {
      sum.op = Op::multiply_add;
    } else {
      sum.op = side == 0 ? Op::multiply_subtract : Op::subtract_product;
    }
  }
}

}  // namespace

std::int32_t Block::add(const Node& node) {
  const auto find = [this](const Node& wanted) -> std::int32_t& {
    const std::size_t mask = buckets_.size() - 1;
    std::size_t at = hash(wanted) & mask;
    while (buckets_[at] >= 0 && nodes_[buckets_[at]] != wanted) at = (at + 1) & mask;
    return buckets_[at];
  };
  if (2 * nodes_.size() >= buckets_.size()) {
    buckets_.assign(std::max<std::size_t>(256, 4 * buckets_.size()), -1);
    for (std::size_t i = 0; i < nodes_.size(); ++i) find(nodes_[i]) = static_cast<std::int32_t>(i);
  }
  std::int32_t& index = find(node);
  if (index < 0) {
    index = static_cast<std::int32_t>(nodes_.size());
    nodes_.push_back(node);
  }
  return index;
}

std::vector<Node> finish(const Block& block) {
  std::vector<Node> nodes = block.nodes();
  std::vector<int> uses = count_uses(nodes);
  fuse_products(nodes, uses);

  std::vector<Node> live;
  std::vector<std::int32_t> new_index(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (uses[i] == 0) continue;
    new_index[i] = static_cast<std::int32_t>(live.size());
    for (std::int32_t& operand : live.emplace_back(nodes[i]).operands) {
      if (operand >= 0) operand = new_index[operand];
    }
  }
  return live;
}

}  // namespace ampforge::graph
