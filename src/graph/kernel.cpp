#include "graph/kernel.hpp"

#include <algorithm>

namespace ampforge::graph {

std::uint64_t Kernel::operations() const {
  std::vector<std::uint64_t> per_row;
  for (const Routine& routine : routines) {
    per_row.push_back(std::ranges::count_if(
        routine.nodes, [](const Node& node) { return node.operands[0] >= 0 && !node.is_effect(); }));
  }
  std::uint64_t total = 0;
  for (const Step& step : steps) total += per_row[step.routine] * step.rows;
  return total;
}

std::vector<std::uint32_t> Kernel::scaled_words(std::uint32_t four_units) const {
  std::vector<std::uint32_t> scaled = words;
  for (const Step& step : steps) {
    const Routine& routine = routines[step.routine];
    const int addresses = routine.row_width - (routine.reads_coefficients ? 1 : 0);
    for (std::size_t row = 0; row < step.rows; ++row) {
      const std::size_t first = step.first_word + row * routine.row_width;
      for (int word = 0; word < addresses; ++word)
        scaled[first + word] = words[first + word] / 4 * four_units;
    }
  }
  return scaled;
}

Kernel prepend(const Kernel& first, Kernel second, std::size_t parameters) {
  second.steps.insert(second.steps.begin(), {static_cast<int>(second.routines.size())});
  for (Node& node : second.routines.emplace_back(first.routines.front()).nodes) {
    if (node.op == Op::parameter) node.payload += parameters;
  }
  return second;
}

Real Trace::input(int batch, int column) {
  return {block_,
          {Op::input,
           Type::f64,
           static_cast<std::uint16_t>(batch),
           {-1, -1, -1},
           static_cast<std::uint64_t>(column)}};
}

Real Trace::parameter(int index) {
  return {block_, {Op::parameter, Type::f64, 0, {-1, -1, -1}, static_cast<std::uint64_t>(index)}};
}

void Trace::output(int batch, int column, const Real& value) {
  block_.add({Op::output,
              Type::f64,
              static_cast<std::uint16_t>(batch),
              {value.node_in(block_, Type::f64), -1, -1},
              static_cast<std::uint64_t>(column)});
}

Kernel Trace::kernel() const { return {.routines = {{finish(block_)}}, .steps = {{}}}; }

}  // namespace ampforge::graph
