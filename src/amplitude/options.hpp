#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

#include "amplitude/strategy.hpp"
#include "graph/block.hpp"

namespace ampforge::amplitude {

/// In mixed precision the currents are f32, and the momenta, external states and denominators that enter them
/// f64.
enum class Precision : std::uint8_t { f64, mixed, f32 };

[[nodiscard]] std::string_view name(Precision precision);
[[nodiscard]] Precision parse_precision(std::string_view text);

/// Beyond this, single diagrams cost far more than their sum, so none is drawn.
constexpr double most_drawn_diagrams = 2'000;

/// What a matrix-element kernel computes.
struct Options {
  /// The incoming particles move along z, the first of two forwards and the second backwards.
  bool beams_along_z = true;
  bool t_channel_widths = true;
  /// Also draws a helicity configuration and a colour flow, which takes the helicity basis and about thrice
  /// the time.
  bool selects = false;
  /// With `selects`: nothing is drawn, and the value is that of one configuration alone. Its index in
  /// MatrixElementKernel::helicities stands in Columns::helicity_choice.
  bool given_helicity = false;
  /// As in MadGraph, first a diagram is drawn by its own square, and then a flow among those that it has.
  bool flows_by_diagram = false;
  /// With `selects`: in place of drawing, writes the weights of all choices; see Columns.
  bool lists_weights = false;
  Precision precision = Precision::f64;
  /// For tests of gauge invariance: this vector's polarisations are replaced by its momentum over its energy.
  std::optional<int> ward_leg;
  /// From -1 to 1, for the first two legs: a leg with two helicities h has the weight 1 + sign(h) times this.
  std::array<double, 2> beam_polarisations{};
  /// If positive, `$` acts as in MadEvent: the value keeps only the share that those diagrams have of all
  /// diagrams' squares in which no vetoed propagator is within this many widths of its mass.
  double bw_cutoff = 0;

  [[nodiscard]] graph::Type current_type() const {
    return precision == Precision::f64 ? graph::Type::f64 : graph::Type::f32;
  }
};

/// The kernel reads batch 0 and writes batch 1.
struct Columns {
  int legs = 0;

  [[nodiscard]] static int momentum(int leg, int mu) { return 4 * leg + mu; }
  [[nodiscard]] int alpha_s() const { return 4 * legs; }
  /// Uniform numbers, read if Options::selects.
  [[nodiscard]] int helicity_choice() const { return 4 * legs + 1; }
  [[nodiscard]] int flow_choice() const { return 4 * legs + 2; }
  /// The renormalisation scale [GeV], or 0 for the param card's. Only running couplings read it.
  [[nodiscard]] int scale() const { return 4 * legs + 3; }
  [[nodiscard]] int inputs() const { return 4 * legs + 4; }

  static constexpr int value = 0;
  static constexpr int helicity = 1;
  static constexpr int flow = 2;
  /// Written in mixed precision: 1 if the value may be off by 1e-4, else 0.
  static constexpr int unstable = 3;
  static constexpr int diagram = 4;  ///< Written if Options::flows_by_diagram.
  static constexpr int outputs = 5;

  /// If Options::lists_weights: batches with a column for each of MatrixElementKernel's helicities, flows and
  /// diagrams. They hold squared amplitudes, up to a factor that is common to the batch.
  static constexpr int helicity_weights_batch = 2;
  static constexpr int flow_weights_batch = 3;
  static constexpr int diagram_weights_batch = 4;
};

}  // namespace ampforge::amplitude
