#pragma once

#include "pme/kernels/host.hpp"

/// The one kernel behind packing, unpacking, grid conversion and transposition: sums of boxes, row by row.
namespace ampforge::pme {

/// Where the rows of a box lie in an array, in values. A row runs along z and is contiguous.
struct Rows {
  Int64 first = 0;
  Int64 x_stride = 0;
  Int64 y_stride = 0;
};

/// Some rows of a box that becomes the sum of other boxes. The tiles of a launch write to different places,
/// so there are no atomic operations and the order of the additions is fixed.
struct Tile {
  Rows target;
  int y_size = 0;
  int z_size = 0;
  int first_row = 0;  ///< Rows are numbered x * y_size + y.
  int end_row = 0;
  int first_source = 0;
  int end_source = 0;
  bool adds = false;  ///< Whether the target's old values are part of the sum.
};

struct TileSums {
  const Tile* tiles = nullptr;
  const Rows* sources = nullptr;
  const void* from = nullptr;
  void* to = nullptr;
  int count = 0;
};

/// One of `size` threads that share a loop. On a CPU there is one, and the compiler uses vectors instead.
struct Share {
  int index = 0;
  int size = 1;
};

template <class Real>
AMPFORGE_KERNEL void merge_row(Real* __restrict__ target, const Real* __restrict__ source, int length,
                               bool adds, Share share) {
  if (adds) {
    AMPFORGE_UNROLL_ROW
    for (int z = share.index; z < length; z += share.size) target[z] += source[z];
  } else {
    AMPFORGE_UNROLL_ROW
    for (int z = share.index; z < length; z += share.size) target[z] = source[z];
  }
}

template <class Real>
AMPFORGE_KERNEL void sum_tile(const TileSums& sums, const Tile& tile, Share rows, Share along_row) {
  for (int source = tile.first_source; source < tile.end_source; ++source) {
    const Rows from = sums.sources[source];
    const bool adds = tile.adds || source > tile.first_source;
    int x = 0;
    int y = tile.first_row + rows.index;
    for (int row = y; row < tile.end_row; row += rows.size, y += rows.size) {
      if (y >= tile.y_size) {
        x += y / tile.y_size;
        y %= tile.y_size;
      }
      merge_row(static_cast<Real*>(sums.to) + tile.target.first + x * tile.target.x_stride +
                    y * tile.target.y_stride,
                static_cast<const Real*>(sums.from) + from.first + x * from.x_stride + y * from.y_stride,
                tile.z_size, adds, along_row);
    }
  }
}

}  // namespace ampforge::pme
