#pragma once

#include "amplitude/colour_basis.hpp"

namespace ampforge::amplitude {

/// The sum over colours as a sum of squares.
///
/// The colour matrix commutes with swaps of gluons and with charge conjugation. Sums and differences of the
/// amplitudes that r commuting symmetries relate split it into 2^r blocks, and each block is factored as L D
/// L^T.
struct ColourMatrix {
  struct SignedIndex {
    int index = 0;
    int sign = 1;
  };

  /// Element `character` of the Walsh-Hadamard transform of an orbit's amplitudes is its input to that block.
  struct Block {
    int character = 0;
    std::vector<int> orbits;
    /// For each square, its weight and then the factors of the inputs after its own, whose factor is 1.
    std::vector<std::vector<double>> squares;
  };

  explicit ColourMatrix(const ColourBasis& basis);

  std::vector<std::vector<SignedIndex>>
      orbits;  ///< 2^r basis vectors each, with repeats where a symmetry fixes one.
  std::vector<Block> blocks;
};

}  // namespace ampforge::amplitude
