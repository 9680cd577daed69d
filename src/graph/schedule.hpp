#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "graph/kernel.hpp"

namespace ampforge::graph {

using Values = std::vector<Real>;

/// Names the values that a task gave. All bundles of nothing but exact zeros are `zero_bundle`.
using Bundle = std::int32_t;
constexpr Bundle zero_bundle = -1;

/// What a task's body works on.
struct TaskInputs {
  Trace& trace;
  std::vector<const Values*> arguments;  ///< Null for `zero_bundle`.
  Values coefficients;
};

/// A small piece of a calculation, such as one vertex.
struct Task {
  /// Tasks with equal shapes have the same body, as a function of their arguments and coefficients.
  std::vector<std::int64_t> shape;
  std::vector<Bundle> arguments;
  std::vector<double> coefficients;
  Type coefficient_type = Type::f64;
  /// Stores each value that is non-zero in any result in all of them, so that their users share routines.
  bool uniform_results = false;
  /// Reads a bundle that is given twice twice, so that the routine does not depend on which are equal.
  bool separate_arguments = false;
};

using TaskBody = std::function<std::vector<Values>(TaskInputs&)>;

/// Turns a calculation, given as tasks, into a kernel.
class Schedule {
 public:
  Schedule() = default;
  Schedule(const Schedule&) = delete;
  Schedule& operator=(const Schedule&) = delete;
  virtual ~Schedule() = default;

  /// A bundle for each result of `body`.
  virtual std::vector<Bundle> add(const Task& task, const TaskBody& body) = 0;
  /// Blocks are runs of tasks that do the same with other data.
  virtual void start_block() {}
  [[nodiscard]] virtual Kernel finish() = 0;
};

/// Traces every task into one routine, where all subexpressions and exact zeros are shared.
[[nodiscard]] std::unique_ptr<Schedule> unrolled_schedule();

struct TableOptions {
  /// So many blocks run side by side, as a wave. Later waves reuse the memory of earlier ones.
  int wave_blocks = 1;
  /// Tasks that serve one other task alone join its routine, up to this many nodes.
  int fused_nodes = 0;
};

/// Traces one routine for each shape and pattern of zeros; a task is a row of that routine's table.
[[nodiscard]] std::unique_ptr<Schedule> tabled_schedule(const TableOptions& options = {});

}  // namespace ampforge::graph
