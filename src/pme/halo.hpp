#pragma once

#include <memory>

#include "pme/box_sums.hpp"
#include "pme/layout.hpp"
#include "pme/redistribution.hpp"

namespace ampforge::pme {

/// A halo may reach round the whole grid this many times, or over `min_halo_limit` points if that is more.
constexpr int max_halo_periods = 4;
constexpr int min_halo_limit = 16;

/// Keeps the halos of a periodic grid on a 2D grid of ranks. Widths are free: a halo may cover several
/// neighbours and wrap onto its own rank, and slabs may be unequal or empty. All calls are collective. Grids
/// lie in the memory of the team's queue, and the work is ordered in that queue.
class HaloExchange {
 public:
  /// `row_length` is the array's stride along y, or 0 for no padding. Padding is neither read nor written.
  /// Sizes that are invalid on a rank, or differ between ranks, throw InputError on all.
  HaloExchange(const Team& team, Precision precision, const Decomposition& decomposition, const Halo& halo,
               int row_length = 0);

  /// This rank's array: the owned block with the halo around it.
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Box& owned() const { return owned_; }

  /// Adds every halo point to its owner. Halos keep their values.
  void forward(void* grid);
  /// Sets every halo point to its owner's value. This is the transpose of `forward`.
  void reverse(void* grid);

  /// The same in two halves. Work between them overlaps the transfers: after `start_forward` it may add to
  /// owned points, and after `start_reverse` it may read them.
  void start_forward(void* grid);
  void finish_forward(void* grid);
  void start_reverse(void* grid);
  void finish_reverse(void* grid);

 private:
  [[nodiscard]] void* owned_part(void* grid) const { return static_cast<char*>(grid) + owned_offset_; }

  Layout layout_;
  Box owned_;
  std::size_t owned_offset_ = 0;  ///< [bytes]
  std::unique_ptr<Redistribution> forward_;
  std::unique_ptr<Redistribution> reverse_;
};

/// Copies a rank's block between the padded PME grid and an FFT array, and touches nothing else in either.
/// For an FFT on the host, take that array from `Queue::allocate_on_host` and wait for the queue before the
/// FFT.
class GridConversion {
 public:
  /// The box of `fft` is the block. It must lie within the box of `pme`.
  GridConversion(std::shared_ptr<Queue> queue, Precision precision, const Layout& pme, const Layout& fft);

  void to_fft(const void* pme, void* fft) const { to_fft_.run(*queue_, pme, fft); }
  void to_pme(const void* fft, void* pme) const { to_pme_.run(*queue_, fft, pme); }

 private:
  std::shared_ptr<Queue> queue_;
  BoxSums to_fft_;
  BoxSums to_pme_;
};

}  // namespace ampforge::pme
