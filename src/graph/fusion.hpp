#pragma once

#include "graph/task_table.hpp"

namespace ampforge::graph {

/// Joins a row with all rows whose results reach the outputs through it alone, if they have at most
/// `most_nodes` nodes together. What they hand each other then stays out of scratch. Groups far below that
/// size are left apart, since their rows can run side by side.
void fuse_rows(TaskTable& table, int most_nodes);

}  // namespace ampforge::graph
