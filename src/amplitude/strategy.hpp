#pragma once

namespace ampforge::amplitude {

/// How a matrix element is computed. No choice changes the result beyond rounding.
struct Strategy {
  bool tabled = false;
  /// A task covers about this many helicity configurations at once.
  int block_helicities = 4;
  /// Currents with at most this many colour components are one task.
  int fused_colours = 2;
  /// Squares of the colour sum in one task.
  int squares_per_task = 3;
  /// Helicity blocks in one wave: more give a GPU more rows to share out, and take more memory.
  int wave_blocks = 1;
  /// The tasks of a helicity block become one routine if they have at most this many nodes.
  int fused_nodes = 0;
  /// The largest currents are made again for each helicity of this many legs, in place of being kept.
  int recomputed_legs = 0;
  /// How many bosons a fermion counts for when diagrams are cut in the middle. Many keep the cut on a fermion
  /// line.
  int fermion_weight = 1;
  /// An amputated current is not stored if the current that closes it has at most this many legs.
  int inlined_legs = 0;
  /// Trades arithmetic for fewer routines; see `make_regular`.
  bool regular = false;
};

}  // namespace ampforge::amplitude
