#include "backend/program.hpp"

#include <algorithm>

#include "backend/cuda_program.hpp"
#include "backend/interpreter.hpp"
#include "backend/x86_program.hpp"
#include "core/error.hpp"

namespace ampforge::backend {

Signature::Signature(const graph::Kernel& kernel) {
  using graph::Op;
  for (const graph::Routine& routine : kernel.routines) {
    for (const graph::Node& node : routine.nodes) {
      if (node.op == Op::parameter) parameters = std::max(parameters, node.payload + 1);
      if (node.op == Op::gather) tables = std::max<std::size_t>(tables, node.place + 1);
      if (node.op != Op::input && node.op != Op::output) continue;
      if (columns.size() <= node.place) columns.resize(node.place + 1);
      columns[node.place] = std::max(columns[node.place], static_cast<int>(node.payload) + 1);
    }
  }
}

void Program::launch(Queue& queue, std::size_t events, const Arguments& arguments) const {
  AMPFORGE_EXPECT(arguments.batches.size() >= signature_.columns.size());
  AMPFORGE_EXPECT(arguments.tables.size() >= signature_.tables);
  AMPFORGE_EXPECT(arguments.parameters.size() >= signature_.parameters);
  for (std::size_t i = 0; i < signature_.columns.size(); ++i) {
    const Batch* batch = arguments.batches[i];
    AMPFORGE_EXPECT(signature_.columns[i] == 0 ||
                    (batch->columns() >= signature_.columns[i] && batch->capacity() >= events));
  }
  if (events > 0) run(queue, events, arguments);
}

std::shared_ptr<const Program> compile(const graph::Kernel& kernel, Target target) {
  AMPFORGE_EXPECT(available(target));
  if (target == Target::cuda) return compile_for_cuda(kernel);
#ifdef AMPFORGE_X86
  if (target != Target::interpreter) return x86::compile(kernel, target);
#endif
  return make_interpreter(kernel);
}

}  // namespace ampforge::backend
