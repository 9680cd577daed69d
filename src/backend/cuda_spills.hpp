#pragma once

#include "graph/kernel.hpp"

namespace ampforge::backend {

struct SpilledRoutine {
  graph::Routine routine;
  int slots = 0;
};

/// Rewrites an unrolled routine so that its live values fit into so many 32-bit registers. Those whose next
/// use is furthest away are stored and loaded again; the payload of these nodes is a slot, the busiest first.
/// Left to itself, NVIDIA's compiler spills several times as much, and to slower memory.
[[nodiscard]] SpilledRoutine spill_to_slots(const graph::Routine& routine, int registers);

/// The most values of any routine that lie outside so many registers at once.
[[nodiscard]] int spilled_values(const graph::Routine& routine, int registers);

}  // namespace ampforge::backend
