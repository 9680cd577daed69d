#include "backend/program.hpp"

#include <algorithm>

#include "backend/cuda_program.hpp"
#include "backend/interpreter.hpp"
#include "backend/portable_program.hpp"
#include "backend/x86_program.hpp"
#include "core/error.hpp"

namespace ampforge::backend {

Signature::Signature(const graph::Kernel& kernel) : guard(kernel.guard) {
  using graph::Op;
  const auto note_column = [this](std::size_t batch, int column) {
    if (columns.size() <= batch) columns.resize(batch + 1);
    columns[batch] = std::max(columns[batch], column + 1);
  };
  if (guard) note_column(guard->first, guard->second);
  for (const graph::Routine& routine : kernel.routines) {
    for (const graph::Node& node : routine.nodes) {
      if (node.op == Op::parameter) parameters = std::max(parameters, node.payload + 1);
      if (node.op == Op::gather) tables = std::max<std::size_t>(tables, node.place + 1);
      if (node.op == Op::input || node.op == Op::output)
        note_column(node.place, static_cast<int>(node.payload));
    }
  }
}

const double* Program::guard(const Arguments& arguments) const {
  if (!signature_.guard) return nullptr;
  const Batch& batch = *arguments.batches[signature_.guard->first];
  return batch.data() + signature_.guard->second * batch.stride();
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

std::shared_ptr<const Program> compile(const graph::Kernel& kernel, Target target,
                                       const LaunchOptions& options) {
  AMPFORGE_EXPECT(available(target));
  if (target == Target::cuda) return compile_for_cuda(kernel, options);
  if (target == Target::portable) return portable::compile(kernel);
#ifdef AMPFORGE_X86
  if (target == Target::avx2 || target == Target::avx512) return x86::compile(kernel, target);
#endif
  return make_interpreter(kernel, target == Target::extended);
}

}  // namespace ampforge::backend
