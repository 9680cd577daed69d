#pragma once

#include <cstddef>
#include <map>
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

/// How many arguments of each kind a kernel refers to.
struct Signature {
  explicit Signature(const graph::Kernel& kernel);

  std::vector<int> columns;  ///< Of each batch.
  std::size_t tables = 0;
  std::size_t parameters = 0;
};

/// A compiled kernel. Any number of threads may launch it at once, each on its own queue.
class Program {
 public:
  explicit Program(const graph::Kernel& kernel) : signature_(kernel) {}
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;
  virtual ~Program() = default;

  /// Runs the kernel for events 0 to `events` - 1: on the calling thread for a CPU, queued for a GPU.
  /// A kernel may not write a column that it reads.
  void launch(Queue& queue, std::size_t events, const Arguments& arguments) const;

  /// How it is spread over the hardware, by name, for reports.
  [[nodiscard]] virtual std::map<std::string, int> shape() const { return {}; }

 protected:
  [[nodiscard]] const Signature& signature() const { return signature_; }

 private:
  virtual void run(Queue& queue, std::size_t events, const Arguments& arguments) const = 0;

  Signature signature_;
};

[[nodiscard]] std::shared_ptr<const Program> compile(const graph::Kernel& kernel, Target target);

}  // namespace ampforge::backend
