#include "backend/source.hpp"

#include <fmt/format.h>

#include <bit>
#include <cmath>

#include "core/error.hpp"

namespace ampforge::backend {
namespace {

using graph::Node;
using graph::Op;
using graph::Type;

std::string_view type_name(Type type, Lanes lanes) {
  constexpr std::array scalars{"float", "double", "index_t", "bool"};
  constexpr std::array vectors{"floats", "doubles", "indices", "masks"};
  return (lanes == Lanes::one ? scalars : vectors)[static_cast<std::size_t>(type)];
}

/// {0} to {2} are the operands, {3} the place, {4} the payload and {5} the type.
std::string_view pattern(Op op) {
  switch (op) {
    case Op::parameter: return "PARAMETER({4})";
    case Op::input: return "COLUMN({3}, {4})";
    case Op::event_index: return "event";
    case Op::load: return "SCRATCH({5}, a{3}, {4})";
    case Op::coefficient: return "COEFFICIENT(a{3} + {4})";
    case Op::add:
    case Op::integer_add: return "{0} + {1}";
    case Op::subtract: return "{0} - {1}";
    case Op::multiply: return "{0} * {1}";
    case Op::divide: return "{0} / {1}";
    case Op::negate: return "-{0}";
    case Op::multiply_add: return "fma({0}, {1}, {2})";
    case Op::multiply_subtract: return "fma({0}, {1}, -{2})";
    case Op::subtract_product: return "fma(-{0}, {1}, {2})";
    case Op::sqrt: return "sqrt({0})";
    case Op::abs: return "fabs({0})";
    case Op::floor: return "floor({0})";
    case Op::min: return "{0} < {1} ? {0} : {1}";
    case Op::max: return "{0} > {1} ? {0} : {1}";
    case Op::exp: return "exp({0})";
    case Op::log: return "log({0})";
    case Op::sin: return "sin({0})";
    case Op::cos: return "cos({0})";
    case Op::atan2: return "atan2({0}, {1})";
    case Op::less: return "{0} < {1}";
    case Op::less_equal: return "{0} <= {1}";
    case Op::equal: return "{0} == {1}";
    case Op::mask_and:
    case Op::bit_and: return "{0} & {1}";
    case Op::mask_or:
    case Op::bit_or: return "{0} | {1}";
    case Op::mask_not: return "!{0}";
    case Op::select: return "{0} ? {1} : {2}";
    case Op::bit_xor: return "{0} ^ {1}";
    case Op::multiply_low: return "index_t(unsigned({0})) * unsigned({1})";
    case Op::shift_left: return "{0} << {4}";
    case Op::shift_right: return "{0} >> {4}";
    case Op::to_integer:
    case Op::to_real:
    case Op::convert: return "{5}({0})";
    case Op::gather: return "TABLE({3})[{0} + {4}]";
    case Op::output: return "COLUMN({3}, {4}) = {0}";
    default: AMPFORGE_EXPECT(op == Op::store); return "SCRATCH({5}, a{3}, {4}) = {0}";
  }
}

std::string_view vector_pattern(Op op) {
  switch (op) {
    case Op::parameter: return "BROADCAST({5}, PARAMETER({4}))";
    case Op::coefficient: return "BROADCAST({5}, COEFFICIENT(a{3} + {4}))";
    case Op::multiply_low: return "({0} & 0xFFFFFFFF) * ({1} & 0xFFFFFFFF)";
    case Op::to_integer: return "to_integer({0})";
    case Op::to_real: return "to_real({0})";
    case Op::convert: return "__builtin_convertvector({0}, {5})";
    case Op::gather: return "gather(TABLE({3}) + {4}, {0})";
    case Op::output: return "OUTPUT({3}, {4}, {0})";
    default: return pattern(op);
  }
}

std::string literal(const Node& node) {
  if (node.type == Type::integer) return fmt::format("{}ULL", node.payload);
  const auto value = std::bit_cast<double>(node.payload);
  AMPFORGE_EXPECT(!std::isnan(value));
  if (std::isinf(value)) return value > 0 ? "(1.0 / 0.0)" : "(-1.0 / 0.0)";
  return fmt::format("{}({:.17e})", type_name(node.type, Lanes::one), value);
}

std::string expression(const Node& node, const std::array<std::string, 3>& operands, Lanes lanes) {
  const std::string_view type = type_name(node.type, lanes);
  if (node.op == Op::constant)
    return lanes == Lanes::one ? literal(node) : fmt::format("BROADCAST({}, {})", type, literal(node));
  return fmt::format(fmt::runtime(lanes == Lanes::one ? pattern(node.op) : vector_pattern(node.op)),
                     operands[0], operands[1], operands[2], node.place, node.payload, type);
}

}  // namespace

std::string routine_source(const graph::Routine& routine, Lanes lanes) {
  std::string text;
  const auto out = std::back_inserter(text);
  for (int word = 0; word < routine.row_width; ++word)
    fmt::format_to(out, "const unsigned a{0} = ROW({0});\n", word);

  // Leaves are read at their first use, which keeps them out of registers until then.
  std::vector<bool> written(routine.nodes.size());
  const auto write = [&](std::size_t index, const auto& self) -> void {
    if (written[index]) return;
    written[index] = true;
    const Node& node = routine.nodes[index];
    std::array<std::string, 3> operands;
    for (int k = 0; k < 3 && node.operands[k] >= 0; ++k) {
      self(node.operands[k], self);
      operands[k] = fmt::format("v{}", node.operands[k]);
    }
    if (!node.is_effect()) fmt::format_to(out, "const {} v{} = ", type_name(node.type, lanes), index);
    text += expression(node, operands, lanes) + ";\n";
  };
  for (std::size_t i = 0; i < routine.nodes.size(); ++i) {
    if (routine.nodes[i].operands[0] >= 0) write(i, write);
  }
  return text;
}

}  // namespace ampforge::backend
