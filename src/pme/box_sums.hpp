#pragma once

#include <vector>

#include "pme/kernels/tiles.hpp"
#include "pme/layout.hpp"
#include "pme/queue.hpp"

namespace ampforge::pme {

[[nodiscard]] Rows rows_at(const Layout& layout, const Index3& point);

/// A box of one array that becomes the sum of boxes of another.
struct BoxSum {
  Index3 size{};
  Rows target;
  std::vector<Rows> sources;
  bool adds = false;  ///< Whether the target's old values are part of the sum.
};

/// Sums with disjoint targets, done in one launch.
class BoxSums {
 public:
  BoxSums() = default;
  BoxSums(Queue& queue, Precision precision, const std::vector<BoxSum>& sums);

  void run(Queue& queue, const void* from, void* to) const;

 private:
  Precision precision_ = Precision::f64;
  Buffer tiles_;
  Buffer sources_;
  int tile_count_ = 0;
};

}  // namespace ampforge::pme
