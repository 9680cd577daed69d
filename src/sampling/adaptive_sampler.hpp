#pragma once

#include <functional>
#include <span>
#include <vector>

#include "graph/table.hpp"
#include "sampling/random.hpp"

namespace ampforge::sampling {

/// Draws a channel, and a point of the unit cube from that channel's own VEGAS grid. Both adapt to the
/// weights seen. Source: G. P. Lepage, J. Comput. Phys. 27 (1978) 192.
class AdaptiveSampler {
 public:
  struct Draw {
    Real channel;
    std::vector<Real> point;
    Real weight;              ///< One over the probability density of the channel and the point.
    std::vector<Real> cells;  ///< Where it fell, for `record`.
  };

  AdaptiveSampler(int channels, int dimensions);

  /// The state, for the table that `draw` reads.
  [[nodiscard]] std::span<const double> table() const { return table_; }
  /// Takes the `table` of another sampler of the same shape. False if it is none.
  [[nodiscard]] bool restore(std::span<const double> table);
  [[nodiscard]] int channels() const { return static_cast<int>(channels_.size()); }
  [[nodiscard]] int dimensions() const { return dimensions_; }

  /// `uniform` gives a number for the channel, and then one for each dimension.
  [[nodiscard]] Draw draw(const graph::Table& table, const std::function<Real()>& uniform) const;
  [[nodiscard]] Draw draw(const graph::Table& table, RandomStream& random) const {
    return draw(table, [&random] { return random(); });
  }
  [[nodiscard]] Real channel(const graph::Table& table, const Real& uniform) const {
    return table.find(uniform, channels());
  }
  [[nodiscard]] int cell_columns() const { return 1 + (dimensions_ + bins_per_cell - 1) / bins_per_cell; }

  /// Notes a draw from the present state whose weight is not zero. It stands for `copies` like it.
  void record(std::span<const double> cells, double weight, double copies = 1);
  /// Moves the state towards equal weights, as far as the draws recorded out of `trials` support it, and
  /// forgets them. Returns the `typical_weight` that the new state should give.
  /// A `pace` below 1 goes only part of the way, which averages the noise of several passes.
  double adapt(double trials, double pace = 1, bool moves_grids = true);

  /// Weights are compared by this moment. Above 2, it cares more for the tail that limits unweighting.
  static constexpr int moment = 4;

 private:
  static constexpr int bins = 64;
  static constexpr int bins_per_cell = 8;

  struct Channel {
    double sum = 0, sum_of_squares = 0, sum_of_powers = 0;
  };

  [[nodiscard]] std::size_t edges_offset(std::size_t grid) const {
    return 2 * channels_.size() + grid * (bins + 1);
  }
  void adapt_grid(std::size_t grid, double effective_draws, double pace);

  int dimensions_;
  /// Each channel's cumulative probability, then each one's own, then the bin edges by channel and dimension.
  std::vector<double> table_;
  std::vector<Channel> channels_;
  std::vector<double> powers_;  ///< Sums of |weight|^moment by channel, dimension and bin.
};

}  // namespace ampforge::sampling
