#pragma once

#include <vector>

#include "amplitude/colour_algebra.hpp"

namespace ampforge::amplitude {

/// A minimal basis of the span of some colour tensors, in reduced echelon form: each vector holds one flow,
/// its pivot, that no other does. For gluons alone that is the Kleiss-Kuijf basis, and for one quark line the
/// single strings.
class ColourBasis {
 public:
  ColourBasis() = default;
  /// Flows of `preferred` become pivots before others.
  ColourBasis(std::span<const ColourTensor> spanning, const ColourTensor& preferred);

  [[nodiscard]] const std::vector<ColourTensor>& vectors() const { return vectors_; }
  /// The non-zero coordinates of a tensor in the span.
  [[nodiscard]] std::map<int, Number> coordinates(const ColourTensor& tensor) const;

 private:
  std::vector<ColourTensor> vectors_;
  std::map<Flow, int> pivots_;
};

/// The nearest simple fraction if one is within rounding error, so that equal factors are equal numbers.
[[nodiscard]] Number snapped(Number value);

}  // namespace ampforge::amplitude
