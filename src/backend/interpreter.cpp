#include "backend/interpreter.hpp"

#include <bit>
#include <cmath>

#include "core/error.hpp"

namespace ampforge::backend {
namespace {

using graph::Node;
using graph::Op;
using graph::Type;

template <class Float>
Float arithmetic(Op op, Float a, Float b, Float c) {
  // x87 has no fused operation, and its emulation is slow.
  const auto fused = [](Float x, Float y, Float z) {
    return sizeof(Float) > sizeof(double) ? x * y + z : std::fma(x, y, z);
  };
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::negate: return -a;
    case Op::multiply_add: return fused(a, b, c);
    case Op::multiply_subtract: return fused(a, b, -c);
    case Op::subtract_product: return fused(-a, b, c);
    case Op::sqrt: return std::sqrt(a);
    case Op::abs: return std::abs(a);
    case Op::floor: return std::floor(a);
    case Op::min: return a < b ? a : b;
    case Op::max: return a > b ? a : b;
    case Op::exp: return std::exp(a);
    case Op::log: return std::log(a);
    case Op::sin: return std::sin(a);
    case Op::cos: return std::cos(a);
    case Op::atan2: return std::atan2(a, b);
    default: AMPFORGE_EXPECT(op == Op::convert); return a;
  }
}

/// `Wide` stands for f64.
template <class Wide>
class Interpreter final : public Program {
 public:
  explicit Interpreter(const graph::Kernel& kernel) : Program(kernel), kernel_(kernel) {}

 private:
  struct Value {
    Wide real = 0;
    std::uint64_t bits = 0;  ///< An integer, or a mask as 0 or 1.
  };

  struct State {
    const Arguments& arguments;
    std::vector<Value> scratch;
    std::vector<Value> values;
    std::size_t event = 0;
  };

  static Value rounded(Wide value, Type type) {
    return {type == Type::f32 ? static_cast<float>(value) : value};
  }

  static Value compute(const Node& node, const Value& a, const Value& b, const Value& c) {
    switch (node.op) {
      case Op::constant:
        return node.type == Type::integer ? Value{0, node.payload}
                                          : rounded(std::bit_cast<double>(node.payload), node.type);
      case Op::less: return {0, a.real < b.real};
      case Op::less_equal: return {0, a.real <= b.real};
      case Op::equal: return {0, a.real == b.real};
      case Op::mask_not: return {0, a.bits ^ 1U};
      case Op::select: return a.bits != 0 ? b : c;
      case Op::integer_add: return {0, a.bits + b.bits};
      case Op::mask_and:
      case Op::bit_and: return {0, a.bits & b.bits};
      case Op::mask_or:
      case Op::bit_or: return {0, a.bits | b.bits};
      case Op::bit_xor: return {0, a.bits ^ b.bits};
      case Op::multiply_low: return {0, (a.bits & UINT32_MAX) * (b.bits & UINT32_MAX)};
      case Op::shift_left: return {0, a.bits << node.payload};
      case Op::shift_right: return {0, a.bits >> node.payload};
      case Op::to_integer: return {0, static_cast<std::uint64_t>(std::llrint(a.real))};
      case Op::to_real: return {static_cast<Wide>(a.bits)};
      default: break;
    }
    if (node.type == Type::f64) return {arithmetic(node.op, a.real, b.real, c.real)};
    return {arithmetic(node.op, static_cast<float>(a.real), static_cast<float>(b.real),
                       static_cast<float>(c.real))};
  }

  void run(Queue& /*queue*/, std::size_t events, const Arguments& arguments) const override {
    State state{arguments, std::vector<Value>(kernel_.scratch_units)};
    for (const double* wanted = guard(arguments); state.event < events; ++state.event) {
      if (wanted != nullptr && wanted[state.event] == 0) continue;
      for (const graph::Step& step : kernel_.steps) {
        const graph::Routine& routine = kernel_.routines[step.routine];
        for (std::size_t row = 0; row < step.rows; ++row) {
          state.values.clear();
          const std::uint32_t* words = kernel_.words.data() + step.first_word + row * routine.row_width;
          for (const Node& node : routine.nodes) state.values.push_back(execute(node, words, state));
        }
      }
    }
  }

  Value execute(const Node& node, const std::uint32_t* row, State& state) const {
    const auto operand = [&](int i) {
      return node.operands[i] < 0 ? Value{} : state.values[node.operands[i]];
    };
    const auto cell = [&]() -> double& {
      const Batch& batch = *state.arguments.batches[node.place];
      return batch.data()[node.payload * batch.stride() + state.event];
    };
    switch (node.op) {
      case Op::parameter: return {state.arguments.parameters[node.payload]};
      case Op::input: return {cell()};
      case Op::event_index: return {0, state.event};
      case Op::load: return state.scratch.at(row[node.place] + node.payload);
      case Op::coefficient:
        return rounded(kernel_.coefficients.at(row[node.place] + node.payload), node.type);
      case Op::gather: {
        const Batch& table = *state.arguments.tables[node.place];
        AMPFORGE_EXPECT(operand(0).bits + node.payload < table.capacity());
        return {table.data()[operand(0).bits + node.payload]};
      }
      case Op::output: cell() = static_cast<double>(operand(0).real); return {};
      case Op::store: return state.scratch.at(row[node.place] + node.payload) = operand(0);
      default: return compute(node, operand(0), operand(1), operand(2));
    }
  }

  graph::Kernel kernel_;
};

}  // namespace

std::shared_ptr<const Program> make_interpreter(const graph::Kernel& kernel, bool extended) {
  if (extended) return std::make_shared<Interpreter<long double>>(kernel);
  return std::make_shared<Interpreter<double>>(kernel);
}

}  // namespace ampforge::backend
