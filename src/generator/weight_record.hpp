#pragma once

#include <functional>
#include <optional>

#include "backend/batch.hpp"
#include "generator/cluster_scales.hpp"

namespace ampforge::generator {

/// The factors of an event's weight that depend on the PDF set or on a scale other than the matrix element's.
struct WeightFactors {
  struct Density {
    int pdg = 0;  ///< In a proton.
    double x = 0;
    double scale = 0;  ///< [GeV]
    bool divides = false;
  };

  /// By incoming leg; empty without a hadron. The last is at the factorisation scale, and with MLM merging
  /// the others lead up to it.
  std::array<std::vector<Density>, 2> densities;
  std::vector<double> emissions;  ///< The scales of their alpha_s [GeV].
};

/// The columns in which a trial leaves its bias and its WeightFactors.
struct WeightRecord {
  int first = 0;
  bool is_biased = false;
  bool varies = false;
  int steps = 0;  ///< The most emissions, and the most rungs, of MLM merging.

  [[nodiscard]] int end() const;

  /// `evolves` tells whether the clustering's rungs are part of the weight. `slot_of` gives the place of a
  /// ladder line's flavour in the PDF table.
  void trace(const std::function<void(int column, const graph::Real&)>& write, const graph::Real& bias,
             const std::array<graph::Real, 2>& x, const std::array<graph::Real, 2>& density_scales,
             const std::optional<ClusterScales>& clustering, bool evolves,
             const std::function<graph::Real(const graph::Real&)>& slot_of) const;

  [[nodiscard]] double bias(backend::Batch& trials, std::size_t row) const {
    return is_biased ? trials.column(first)[row] : 1;
  }
  /// `partons` are the incoming legs' codes in a proton, or 0; `flavours` those of the PDF table's slots.
  void read(backend::Batch& trials, std::size_t row, std::array<int, 2> partons,
            std::span<const int> flavours, WeightFactors& factors) const;
};

}  // namespace ampforge::generator
