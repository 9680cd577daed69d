#pragma once

#include <algorithm>
#include <vector>

#include "backend/program.hpp"

namespace ampforge::testing {

using Columns = std::vector<std::vector<double>>;

/// Runs a kernel that reads batch 0 and writes `outputs` columns of batch 1.
inline Columns run_kernel(const graph::Kernel& kernel, backend::Target target, const Columns& inputs,
                          int outputs, const std::vector<double>& parameters = {},
                          const std::vector<double>& table = {0}) {
  const std::size_t events = inputs.front().size();
  backend::Queue queue(target);
  backend::Batch in(target, static_cast<int>(inputs.size()), events);
  backend::Batch out(target, outputs, events);
  const backend::Batch lookup(queue, table);
  for (int i = 0; i < in.columns(); ++i) std::ranges::copy(inputs[i], in.column(i).begin());
  in.upload(queue, events);
  backend::compile(kernel, target)->launch(queue, events, {{&in, &out}, {&lookup}, parameters});
  out.download(queue, events);
  Columns results(outputs);
  for (int i = 0; i < outputs; ++i) results[i].assign(out.column(i).begin(), out.column(i).end());
  return results;
}

}  // namespace ampforge::testing
