#include "graph/stages.hpp"

namespace ampforge::graph {

Stages::Stages(Trace& trace, const Real& result) : scale_(result.scale) {
  const std::vector<Node> nodes(trace.block().nodes().begin(),
                                trace.block().nodes().begin() + result.node + 1);
  std::vector<bool> varies(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    varies[i] = nodes[i].op == Op::parameter;
    for (const std::int32_t operand : nodes[i].operands)
      varies[i] = varies[i] || (operand >= 0 && varies[operand]);
  }
  // Columns hold f64 alone, so masks and integers are made again from the numbers that they came from.
  const auto is_kept = [&](std::size_t i) {
    return !varies[i] && nodes[i].type == Type::f64 && nodes[i].op != Op::constant;
  };
  std::vector<bool> is_needed(nodes.size());
  for (std::size_t i = nodes.size(); i-- > 0;) {
    if (i + 1 == nodes.size()) is_needed[i] = true;
    if (!is_needed[i] || is_kept(i)) continue;
    for (const std::int32_t operand : nodes[i].operands) {
      if (operand >= 0) is_needed[operand] = true;
    }
  }

  std::vector<std::int32_t> new_index(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!is_needed[i]) continue;
    new_index[i] = static_cast<std::int32_t>(second_.size());
    if (is_kept(i)) {
      second_.push_back({Op::input, Type::f64, 0, {-1, -1, -1}, static_cast<std::uint64_t>(columns_)});
      trace.output(1, columns_++, Real(trace.block(), nodes[i]));
      continue;
    }
    for (std::int32_t& operand : second_.emplace_back(nodes[i]).operands) {
      if (operand >= 0) operand = new_index[operand];
    }
  }
  first_ = trace.kernel();
}

Real Stages::second(Trace& trace) const {
  Real last = 1;
  std::vector<std::int32_t> indices;
  for (Node node : second_) {
    for (std::int32_t& operand : node.operands) {
      if (operand >= 0) operand = indices[operand];
    }
    last = Real(trace.block(), node);
    indices.push_back(last.node);
  }
  return scale_ * last;
}

}  // namespace ampforge::graph
