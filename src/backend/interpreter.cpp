#include "backend/interpreter.hpp"

#include <bit>
#include <cmath>

#include "core/error.hpp"

namespace ampforge::backend {
namespace {

using graph::Node;
using graph::Op;
using graph::Type;

/// The bits of a double (an f32 is widened), an integer, or a mask as 0 or 1.
using Bits = std::uint64_t;

double as_real(Bits bits) { return std::bit_cast<double>(bits); }

template <class Float>
Float arithmetic(Op op, Float a, Float b, Float c) {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::negate: return -a;
    case Op::multiply_add: return std::fma(a, b, c);
    case Op::multiply_subtract: return std::fma(a, b, -c);
    case Op::subtract_product: return std::fma(-a, b, c);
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

Bits rounded(double value, Type type) {
  return std::bit_cast<Bits>(type == Type::f32 ? static_cast<double>(static_cast<float>(value)) : value);
}

Bits compute(const Node& node, Bits a, Bits b, Bits c) {
  switch (node.op) {
    case Op::constant:
      return node.type == Type::f32 ? rounded(as_real(node.payload), Type::f32) : node.payload;
    case Op::less: return as_real(a) < as_real(b) ? 1 : 0;
    case Op::less_equal: return as_real(a) <= as_real(b) ? 1 : 0;
    case Op::equal: return as_real(a) == as_real(b) ? 1 : 0;
    case Op::mask_not: return a ^ 1U;
    case Op::select: return a != 0 ? b : c;
    case Op::integer_add: return a + b;
    case Op::mask_and:
    case Op::bit_and: return a & b;
    case Op::mask_or:
    case Op::bit_or: return a | b;
    case Op::bit_xor: return a ^ b;
    case Op::multiply_low: return (a & UINT32_MAX) * (b & UINT32_MAX);
    case Op::shift_left: return a << node.payload;
    case Op::shift_right: return a >> node.payload;
    case Op::to_integer: return static_cast<Bits>(std::llrint(as_real(a)));
    case Op::to_real: return rounded(static_cast<double>(a), Type::f64);
    default: break;
  }
  if (node.type == Type::f64)
    return rounded(arithmetic(node.op, as_real(a), as_real(b), as_real(c)), Type::f64);
  const auto narrow = [](Bits bits) { return static_cast<float>(as_real(bits)); };
  return rounded(arithmetic(node.op, narrow(a), narrow(b), narrow(c)), Type::f32);
}

class Interpreter final : public Program {
 public:
  explicit Interpreter(const graph::Kernel& kernel) : Program(kernel), kernel_(kernel) {}

 private:
  struct State {
    const Arguments& arguments;
    std::vector<Bits> scratch;
    std::vector<Bits> values;
    std::size_t event = 0;
  };

  void run(Queue& /*queue*/, std::size_t events, const Arguments& arguments) const override {
    State state{arguments, std::vector<Bits>(kernel_.scratch_units)};
    for (; state.event < events; ++state.event) {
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

  Bits execute(const Node& node, const std::uint32_t* row, State& state) const {
    const auto operand = [&](int i) { return node.operands[i] < 0 ? 0 : state.values[node.operands[i]]; };
    const auto cell = [&]() -> double& {
      const Batch& batch = *state.arguments.batches[node.place];
      return batch.data()[node.payload * batch.stride() + state.event];
    };
    switch (node.op) {
      case Op::parameter: return rounded(state.arguments.parameters[node.payload], node.type);
      case Op::input: return rounded(cell(), node.type);
      case Op::event_index: return state.event;
      case Op::load: return state.scratch.at(row[node.place] + node.payload);
      case Op::coefficient:
        return rounded(kernel_.coefficients.at(row[node.place] + node.payload), node.type);
      case Op::gather: {
        const Batch& table = *state.arguments.tables[node.place];
        AMPFORGE_EXPECT(operand(0) + node.payload < table.capacity());
        return rounded(table.data()[operand(0) + node.payload], node.type);
      }
      case Op::output: cell() = as_real(operand(0)); return 0;
      case Op::store: state.scratch.at(row[node.place] + node.payload) = operand(0); return 0;
      default: return compute(node, operand(0), operand(1), operand(2));
    }
  }

  graph::Kernel kernel_;
};

}  // namespace

std::shared_ptr<const Program> make_interpreter(const graph::Kernel& kernel) {
  return std::make_shared<Interpreter>(kernel);
}

}  // namespace ampforge::backend
