#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "backend/batch.hpp"
#include "graph/kernel.hpp"

namespace ampforge::backend {

/// What a graph::Trace refers to by number.
struct Arguments {
  std::vector<const Batch*> batches;
  std::vector<const Batch*> tables;
  std::span<const double> parameters;
};

/// A compiled kernel. Any number of threads may launch it at once, each on its own queue.
class Program {
 public:
  virtual ~Program() = default;

  /// Runs the kernel for events 0 to `events` - 1: on the calling thread for a CPU, queued for a GPU.
  virtual void launch(Queue& queue, std::size_t events, const Arguments& arguments) const = 0;
};

[[nodiscard]] std::shared_ptr<const Program> compile(const graph::Kernel& kernel, Target target);

}  // namespace ampforge::backend
