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
  std::optional<std::pair<int, int>> guard;
};

/// How a GPU runs a kernel; 0 leaves a choice to the back end. None of them changes a result.
struct LaunchOptions {
  int threads = 0;    ///< Per block.
  int events = 0;     ///< Per block of a tabled kernel.
  int registers = 0;  ///< The most for a thread.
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
  /// The guard's column, or null.
  [[nodiscard]] const double* guard(const Arguments& arguments) const;

 private:
  virtual void run(Queue& queue, std::size_t events, const Arguments& arguments) const = 0;

  Signature signature_;
};

[[nodiscard]] std::shared_ptr<const Program> compile(const graph::Kernel& kernel, Target target,
                                                     const LaunchOptions& options = {});

}  // namespace ampforge::backend
