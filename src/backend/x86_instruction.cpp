#include "backend/x86_instruction.hpp"

#include <bit>

namespace ampforge::backend::x86 {
namespace {

using graph::Node;
using graph::Op;
using graph::Type;
using Base = Place::Base;

// Adding 2^52 moves a whole number into the low bits of the mantissa.
constexpr std::uint64_t two_to_52 = 0x4330000000000000;

class Selector {
 public:
  Selector(const graph::Routine& routine, Layout& layout)
      : nodes_(routine.nodes), layout_(layout), results_(nodes_.size()) {}

  std::vector<Instruction> run() {
    std::multimap<std::int32_t, const Node*> effects;
    for (const Node& node : nodes_) {
      if (node.is_effect()) effects.emplace(node.operands[0], &node);
    }
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (nodes_[i].is_effect()) continue;
      for (int part = 0; part < parts(nodes_[i]); ++part) results_[i][part] = lower(nodes_[i], part);
      for (; !effects.empty() && effects.begin()->first == static_cast<int>(i);
           effects.erase(effects.begin())) {
        const Node& effect = *effects.begin()->second;
        for (int part = 0; part < parts(effect); ++part) {
          add({Op::store, false, {results_[i][part], -1, -1}, place_of(effect, part)});
        }
      }
    }
    return std::move(code_);
  }

 private:
  [[nodiscard]] int parts(const Node& node) const { return node.type == Type::f32 ? 1 : layout_.parts; }

  std::int32_t add(const Instruction& instruction) {
    code_.push_back(instruction);
    return static_cast<std::int32_t>(code_.size()) - 1;
  }

  std::int32_t leaf(const Place& place, bool single = false) {
    return add({Op::load, single, {-1, -1, -1}, place});
  }

  std::int32_t constant(std::uint64_t bits) {
    const auto [known, is_new] = constant_leaves_.try_emplace(bits, 0);
    if (!is_new) return known->second;
    const int position = layout_.constants.try_emplace(bits, layout_.constants.size()).first->second;
    return known->second = leaf({Base::constants, 0, position * layout_.vector_bytes});
  }

  std::int32_t with_constant(Op op, std::int32_t value, std::uint64_t bits) {
    return add({op, false, {value, constant(bits), -1}});
  }

  Place place_of(const Node& node, int part) {
    const int payload = static_cast<int>(node.payload);
    const int offset = part * layout_.vector_bytes;
    if (node.op == Op::load || node.op == Op::store)
      return {Base::row, node.place, payload * 4 * layout_.lanes() + offset};
    return {Base::column,
            layout_.columns.try_emplace({node.place, payload}, layout_.columns.size()).first->second, offset};
  }

  std::int32_t lower(const Node& node, int part) {
    const bool single = node.type == Type::f32;
    const auto operand = [&](int i) { return node.operands[i] < 0 ? -1 : results_[node.operands[i]][part]; };
    const std::uint64_t sign = single ? 0x8000000080000000 : 0x8000000000000000;
    const int payload = static_cast<int>(node.payload);
    switch (node.op) {
      case Op::constant: {
        if (!single) return constant(node.payload);
        const auto narrow = static_cast<float>(std::bit_cast<double>(node.payload));
        return constant(std::bit_cast<std::uint32_t>(narrow) * 0x100000001ULL);
      }
      case Op::parameter: return leaf({Base::frame, 0, layout_.parameter_offset(node.payload)});
      case Op::event_index: return leaf({Base::frame, 0, part * layout_.vector_bytes});
      case Op::input:
      case Op::load: return leaf(place_of(node, part));
      case Op::coefficient: return leaf({Base::coefficient, node.place, payload}, single);
      case Op::negate: return with_constant(Op::bit_xor, operand(0), sign);
      case Op::abs: return with_constant(Op::bit_and, operand(0), ~sign);
      case Op::mask_not: return with_constant(Op::bit_xor, operand(0), UINT64_MAX);
      case Op::mask_and: return add({Op::bit_and, false, {operand(0), operand(1), -1}});
      case Op::mask_or: return add({Op::bit_or, false, {operand(0), operand(1), -1}});
      case Op::to_integer:
        return with_constant(Op::bit_xor, with_constant(Op::add, operand(0), two_to_52), two_to_52);
      case Op::to_real:
        return with_constant(Op::subtract, with_constant(Op::bit_or, operand(0), two_to_52), two_to_52);
      case Op::gather:
        return add({Op::gather, false, {operand(0), -1, -1}, {Base::none, node.place, 8 * payload}});
      case Op::convert: {
        const auto& source = results_[node.operands[0]];
        return add({Op::convert, single, {source[0], single ? source[1] : -1, -1}, {}, part});
      }
      default: return add({node.op, single, {operand(0), operand(1), operand(2)}, {}, payload});
    }
  }

  const std::vector<Node>& nodes_;
  Layout& layout_;
  std::vector<std::array<std::int32_t, 2>> results_;
  std::map<std::uint64_t, std::int32_t> constant_leaves_;
  std::vector<Instruction> code_;
};

}  // namespace

std::vector<Instruction> select_instructions(const graph::Routine& routine, Layout& layout) {
  return Selector(routine, layout).run();
}

}  // namespace ampforge::backend::x86
