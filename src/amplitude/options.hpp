#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "graph/block.hpp"

namespace ampforge::amplitude {

/// In mixed precision the currents are f32, and the momenta, external states and denominators that enter them
/// f64.
enum class Precision : std::uint8_t { f64, mixed, f32 };

[[nodiscard]] std::string_view name(Precision precision);
[[nodiscard]] Precision parse_precision(std::string_view text);

/// What a matrix-element kernel computes.
struct Options {
  /// The incoming particles move along z, the first of two forwards and the second backwards.
  bool beams_along_z = true;
  bool t_channel_widths = true;
  /// Also draws a helicity configuration and a colour flow, which takes the helicity basis and about thrice
  /// the time.
  bool selects = false;
  /// As in MadGraph, first a diagram is drawn by its own square, and then a flow among those that it has.
  bool flows_by_diagram = false;
  Precision precision = Precision::f64;
  /// For tests of gauge invariance: this vector's polarisations are replaced by its momentum over its energy.
  std::optional<int> ward_leg;

  [[nodiscard]] graph::Type current_type() const {
    return precision == Precision::f64 ? graph::Type::f64 : graph::Type::f32;
  }
};

/// How it is computed. No choice changes the result beyond rounding.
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

/// The kernel reads batch 0 and writes batch 1.
struct Columns {
  int legs = 0;

  [[nodiscard]] static int momentum(int leg, int mu) { return 4 * leg + mu; }
  [[nodiscard]] int alpha_s() const { return 4 * legs; }
  /// Uniform numbers, read if Options::selects.
  [[nodiscard]] int helicity_choice() const { return 4 * legs + 1; }
  [[nodiscard]] int flow_choice() const { return 4 * legs + 2; }
  [[nodiscard]] int inputs() const { return 4 * legs + 3; }

  static constexpr int value = 0;
  static constexpr int helicity = 1;
  static constexpr int flow = 2;
  static constexpr int unstable =
      3;  ///< Written in mixed precision: 1 if the value may be off by 1e-4, else 0.
  static constexpr int outputs = 4;
};

}  // namespace ampforge::amplitude
