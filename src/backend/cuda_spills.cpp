#include "backend/cuda_spills.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace ampforge::backend {
namespace {

using graph::Node;
using graph::Op;
using graph::Type;

class Spiller {
 public:
  Spiller(const std::vector<Node>& nodes, int registers)
      : nodes_(nodes), values_(nodes.size()), free_(registers) {
    for (int user = static_cast<int>(nodes.size()); user-- > 0;) {
      for (const std::int32_t operand : nodes[user].operands) {
        if (operand >= 0) values_[operand].uses.push_back(user);
      }
    }
    for (int now = 0; now < std::ssize(nodes_); ++now) {
      Node node = nodes_[now];
      if (node.operands[0] < 0) continue;
      for (std::int32_t& operand : node.operands) {
        if (operand >= 0) operand = use(operand);
      }
      define(now, node);
      while (free_ < 0) evict(held_.rbegin()->second);
    }
  }

  [[nodiscard]] int slots() const { return static_cast<int>(accesses_.size()); }

  SpilledRoutine take() {
    std::vector<int> busiest(accesses_.size());
    std::iota(busiest.begin(), busiest.end(), 0);
    std::ranges::stable_sort(busiest, std::greater{}, [&](int slot) { return accesses_[slot]; });
    std::vector<int> ranks(busiest.size());
    for (int rank = 0; const int slot : busiest) ranks[slot] = rank++;
    for (Node& node : code_) {
      if (node.op == Op::load || node.op == Op::store) node.payload = ranks[node.payload];
    }
    return {{std::move(code_)}, slots()};
  }

 private:
  struct Value {
    std::vector<int> uses;   ///< The next one last.
    std::int32_t name = -1;  ///< Its node in the new code, while it is in a register.
    int slot = -1;
  };

  /// Constants and parameters are operands of instructions, and masks have registers of their own.
  [[nodiscard]] int width(int value) const {
    const Node& node = nodes_[value];
    if (node.op == Op::constant || node.op == Op::parameter || node.type == Type::mask) return 0;
    return node.type == Type::f32 ? 1 : 2;
  }

  void hold(int value) {
    if (values_[value].uses.empty() || width(value) == 0) return;
    held_.emplace(values_[value].uses.back(), value);
    free_ -= width(value);
  }

  void release(int value) {
    if (held_.erase({values_[value].uses.back(), value}) > 0) free_ += width(value);
  }

  void define(int value, const Node& node) {
    values_[value].name = static_cast<std::int32_t>(code_.size());
    code_.push_back(node);
    hold(value);
  }

  Node access(Op op, int value, std::int32_t operand) {
    ++accesses_[values_[value].slot];
    return {op, nodes_[value].type, 0, {operand, -1, -1}, static_cast<std::uint64_t>(values_[value].slot)};
  }

  std::int32_t use(int index) {
    Value& value = values_[index];
    if (value.name < 0) define(index, value.slot < 0 ? nodes_[index] : access(Op::load, index, -1));
    release(index);
    value.uses.pop_back();
    hold(index);
    if (value.uses.empty() && value.slot >= 0) free_slots_.push_back(value.slot);
    return value.name;
  }

  void evict(int index) {
    Value& value = values_[index];
    release(index);
    if (value.slot < 0) {
      if (free_slots_.empty()) {
        free_slots_.push_back(static_cast<int>(accesses_.size()));
        accesses_.push_back(0);
      }
      value.slot = free_slots_.back();
      free_slots_.pop_back();
      code_.push_back(access(Op::store, index, value.name));
    }
    value.name = -1;
  }

  const std::vector<Node>& nodes_;
  std::vector<Value> values_;
  int free_;
  std::set<std::pair<int, int>> held_;  ///< Next use and value.
  std::vector<int> free_slots_;
  std::vector<int> accesses_;  ///< Of each slot.
  std::vector<Node> code_;
};

}  // namespace

SpilledRoutine spill_to_slots(const graph::Routine& routine, int registers) {
  return Spiller(routine.nodes, registers).take();
}

int spilled_values(const graph::Routine& routine, int registers) {
  return Spiller(routine.nodes, registers).slots();
}

}  // namespace ampforge::backend
