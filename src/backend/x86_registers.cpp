#include "backend/x86_registers.hpp"

#include <algorithm>
#include <climits>

namespace ampforge::backend::x86 {
namespace {

using graph::Op;
using Base = Place::Base;

constexpr int never = INT_MAX;
/// A value in memory is worth a register if it is used again within this many instructions.
constexpr int reuse_distance = 32;

bool is_commutative(Op op) {
  return op == Op::add || op == Op::multiply || op == Op::equal || op == Op::integer_add ||
         op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor || op == Op::multiply_low;
}

class Allocator {
 public:
  Allocator(const std::vector<Instruction>& code, const Layout& layout)
      : code_(code),
        wide_(layout.vector_bytes == 64),
        vector_bytes_(layout.vector_bytes),
        values_(code.size()),
        later_uses_(code.size()),
        holders_(wide_ ? 32 : 16, -1) {
    for (int i = static_cast<int>(code.size()); i-- > 0;) {
      if (code[i].op == Op::load) values_[i].at.place = code[i].place;
      for (int k = 0; k < 3; ++k) later_uses_[i][k] = code[i].operands[k] < 0 ? never : value(i, k).next_use;
      for (const std::int32_t operand : code[i].operands) {
        if (operand >= 0) values_[operand].next_use = i;
      }
    }
  }

  Allocation run() {
    for (now_ = 0; now_ < static_cast<int>(code_.size()); ++now_) {
      if (code_[now_].op == Op::load) continue;
      current_ = {code_[now_]};
      pinned_ = 0;
      for (int k = 0; k < arity(); ++k) {
        operand(k).next_use = later_uses_[now_][k];
        if (operand(k).at.in_register()) pin(operand(k).at.reg);
      }
      assign();
      result_.code.push_back(current_);
      retire();
    }
    return std::move(result_);
  }

 private:
  struct Value {
    Operand at;  ///< Both may hold it.
    int next_use = never;
  };

  [[nodiscard]] int arity() const {
    return static_cast<int>(
        std::ranges::count_if(current_.instruction.operands, [](int i) { return i >= 0; }));
  }
  Value& value(int instruction, int k) { return values_[code_[instruction].operands[k]]; }
  [[nodiscard]] int id(int k) const { return current_.instruction.operands[k]; }
  Value& operand(int k) { return values_[id(k)]; }
  bool dies_in_register(int k) { return operand(k).at.in_register() && operand(k).next_use == never; }
  void pin(int reg) { pinned_ |= 1U << reg; }

  void copy(int reg, int source) {
    result_.code.push_back({{Op::load, code_[source].single}, reg, -1, {values_[source].at}});
  }

  void save(int index) {
    Operand& at = values_[index].at;
    if (at.place.base != Base::none) return;
    if (free_slots_.empty()) {
      free_slots_.push_back(result_.spill_bytes);
      result_.spill_bytes += vector_bytes_;
    }
    at.place = {Base::spills, index, free_slots_.back()};
    free_slots_.pop_back();
    result_.code.push_back({{Op::store, false, {}, at.place}, -1, -1, {at}});
  }

  void vacate(int reg) {
    if (holders_[reg] >= 0) values_[holders_[reg]].at.reg = -1;
    holders_[reg] = -1;
  }

  /// The register that is cheapest to take, and when its value is next needed.
  [[nodiscard]] std::pair<int, int> victim() const {
    std::pair best{-1, -1};
    for (int reg = 0; reg < static_cast<int>(holders_.size()); ++reg) {
      if ((pinned_ >> reg & 1U) != 0) continue;
      if (holders_[reg] < 0) return {reg, never};
      const Value& held = values_[holders_[reg]];
      // A value that is in memory already leaves without a store.
      const int distance = (held.next_use - now_) * (held.at.place.base == Base::none ? 1 : 3);
      if (now_ + distance > best.second) best = {reg, now_ + distance};
    }
    return best;
  }

  int take_register() {
    const int reg = victim().first;
    if (holders_[reg] >= 0) save(holders_[reg]);
    vacate(reg);
    pin(reg);
    return reg;
  }

  void load(int k) {
    if (operand(k).at.in_register()) return;
    const int reg = take_register();
    copy(reg, id(k));
    holders_[reg] = id(k);
    operand(k).at.reg = reg;
  }

  /// Loads operand k if it cannot be, or had better not be, read from memory.
  void load_if_useful(int k) {
    const Value& wanted = operand(k);
    if (wanted.at.in_register()) return;
    const bool reused = wanted.next_use < now_ + reuse_distance && wanted.next_use < victim().second;
    if (reused || (!wide_ && wanted.at.place.base == Base::coefficient)) load(k);
  }

  /// Leaves at most one of two operands in memory.
  void load_either(int a, int b) {
    if (!operand(a).at.in_register() && !operand(b).at.in_register()) {
      load(operand(a).next_use <= operand(b).next_use ? a : b);
    }
    load_if_useful(a);
    load_if_useful(b);
  }

  void note_operands() {
    for (int k = 0; k < arity(); ++k) current_.operands[k] = operand(k).at;
  }

  int result_register() {
    for (int k = 0; k < arity(); ++k) {
      if (dies_in_register(k)) return operand(k).at.reg;
    }
    return take_register();
  }

  /// Makes the result's register hold operand k, for an instruction that overwrites it.
  void overwrite(int k) {
    note_operands();
    if (dies_in_register(k)) {
      current_.result = operand(k).at.reg;
      return;
    }
    current_.result = take_register();
    copy(current_.result, id(k));
    current_.operands[k] = {current_.result};
  }

  void assign_fused() {
    if (id(0) == id(1)) load(0);
    const auto cost = [&](int k) {
      if (dies_in_register(k)) return 0;
      if (operand(k).at.in_register()) return 2;
      return operand(k).next_use == never ? 1 : 3;
    };
    int target = 2;
    for (const int k : {0, 1}) {
      if (cost(k) < cost(target)) target = k;
    }
    load_either((target + 1) % 3, (target + 2) % 3);
    overwrite(target);
  }

  void assign_call() {
    for (const int held : holders_) {
      if (held >= 0 && (values_[held].next_use != never || arity() > 1)) save(held);
    }
    if (arity() == 1) copy(0, id(0));
    for (int reg = 0; reg < static_cast<int>(holders_.size()); ++reg) vacate(reg);
    for (int k = 0; arity() > 1 && k < arity(); ++k) copy(k, id(k));
    current_.result = 0;
  }

  void assign_gather() {
    if (wide_) {
      load(0);
    } else {
      save(id(0));
    }
    note_operands();
    current_.result = take_register();
    if (!wide_) current_.temporary = take_register();
  }

  void assign() {
    const Op op = current_.instruction.op;
    if (is_library_call(op)) return assign_call();
    if (op == Op::gather) return assign_gather();
    if (op == Op::multiply_add || op == Op::multiply_subtract || op == Op::subtract_product)
      return assign_fused();
    if (op == Op::select) {
      load(2);
      load_if_useful(1);
      if (wide_) return overwrite(0);
      load(0);
    } else if (is_commutative(op)) {
      load_either(0, 1);
      if (!operand(0).at.in_register())
        std::swap(current_.instruction.operands[0], current_.instruction.operands[1]);
    } else {
      load(0);
      if (arity() > 1) op == Op::convert ? load(1) : load_if_useful(1);
    }
    note_operands();
    if (op != Op::store) current_.result = result_register();
    if (op == Op::convert && arity() > 1) current_.temporary = take_register();
  }

  void retire() {
    for (int k = 0; k < arity(); ++k) {
      Value& used = operand(k);
      const Place& stored = current_.instruction.place;
      if (used.next_use == never) {
        if (used.at.in_register()) vacate(used.at.reg);
        if (used.at.place.base == Base::spills) free_slots_.push_back(used.at.place.offset);
        used.at.place = {};
      } else if (current_.instruction.op == Op::store && used.at.place.base == Base::none) {
        used.at.place = stored;
      }
    }
    if (current_.result < 0 || values_[now_].next_use == never) return;
    holders_[current_.result] = now_;
    values_[now_].at.reg = current_.result;
  }

  const std::vector<Instruction>& code_;
  bool wide_;
  int vector_bytes_;
  std::vector<Value> values_;
  std::vector<std::array<int, 3>> later_uses_;  ///< Of each operand of each instruction.
  std::vector<int> holders_;                    ///< The value in each register, or -1.
  std::vector<int> free_slots_;
  int now_ = 0;
  Placed current_;
  std::uint32_t pinned_ = 0;  ///< Registers that the current instruction needs.
  Allocation result_;
};

}  // namespace

bool is_library_call(Op op) { return op >= Op::exp && op <= Op::atan2; }

Allocation allocate_registers(const std::vector<Instruction>& code, const Layout& layout) {
  return Allocator(code, layout).run();
}

}  // namespace ampforge::backend::x86
