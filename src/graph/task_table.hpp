#pragma once

#include <cstdint>
#include <vector>

#include "graph/schedule.hpp"

namespace ampforge::graph {

/// Calls of routines on bundles, before they have an order of execution or addresses.
struct TaskTable {
  struct Row {
    int routine = 0;
    int block = 0;
    int argument_count = 0;
    std::vector<Bundle> bundles;  ///< The arguments, then the results.
    std::uint32_t first_coefficient = 0;

    [[nodiscard]] std::span<const Bundle> arguments() const {
      return std::span(bundles).first(argument_count);
    }
    [[nodiscard]] std::span<const Bundle> results() const {
      return std::span(bundles).subspan(argument_count);
    }
  };

  /// Its number, which is that of an equal one where there is one.
  int add_routine(Routine routine);

  std::vector<Routine> routines;
  std::vector<Row> rows;                    ///< Each after those that give its arguments.
  std::vector<std::uint32_t> bundle_units;  ///< Scratch that each bundle takes.
  std::vector<double> coefficients;
};

/// Drops rows that no output depends on, gathers the others into steps, and lets dead bundles' memory be
/// reused.
[[nodiscard]] Kernel lay_out(TaskTable table, const TableOptions& options);

}  // namespace ampforge::graph
