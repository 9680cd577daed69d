#pragma once

#include <memory>
#include <vector>

#include "pme/layout.hpp"
#include "pme/local_fft.hpp"
#include "pme/redistribution.hpp"
#include "pme/timers.hpp"

namespace ampforge::pme {

/// The real 3D FFT of a grid on Px by Py ranks. It transforms the axes that a rank holds whole, transposes,
/// and goes on: two transpositions for pencils, one for slabs (Py = 1), none for a single rank.
class PencilFft {
 public:
  /// `real` holds the rank's owned block without gaps, and the team's queue can reach it. Does not
  /// communicate.
  PencilFft(const Team& team, Precision precision, const Decomposition& decomposition, void* real, bool tune);

  /// Collective, and unnormalised.
  void forward(Timers& timers);
  void backward(Timers& timers);

  /// This rank's box of the half-complex spectrum. It has every x, and is stored like Layout::dense.
  [[nodiscard]] const Box& spectrum_box() const { return spectrum_box_; }
  [[nodiscard]] void* spectrum() const { return stages_.back().values.data(); }

 private:
  struct Stage {
    Buffer values;
    std::unique_ptr<LocalFft> fft;              ///< Null if the rank has no points.
    std::unique_ptr<Redistribution> from_last;  ///< Null in the first stage.
    std::unique_ptr<Redistribution> to_last;
  };

  std::vector<Stage> stages_;
  Box spectrum_box_;
};

}  // namespace ampforge::pme
