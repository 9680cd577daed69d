#pragma once

#include <vector>

#include "graph/kernel.hpp"

namespace ampforge::graph {

/// A value split in two, for running it on the same events with many sets of parameters. The first stage is
/// all that no parameter enters, and leaves in columns what the second stage needs of it.
class Stages {
 public:
  /// `result` belongs to `trace`, whose inputs are in batch 0 and which has no outputs yet.
  Stages(Trace& trace, const Real& result);

  /// Writes `columns()` columns of batch 1.
  [[nodiscard]] const Kernel& first() const { return first_; }
  [[nodiscard]] int columns() const { return columns_; }

  /// The value again, from those columns in batch 0 of `trace` and the same parameters and tables.
  [[nodiscard]] Real second(Trace& trace) const;

 private:
  Kernel first_;
  int columns_ = 0;
  std::vector<Node> second_;  ///< Ends with the result, unless that is a literal.
  double scale_;
};

}  // namespace ampforge::graph
