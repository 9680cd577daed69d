#pragma once

#include <span>
#include <vector>

#include "pme/kernels/atoms.hpp"

namespace ampforge::pme {

/// The atoms of a rank, sorted for the CPU into columns along z. A column's part of the grid fits the cache,
/// and columns of one colour have disjoint stencils. The sort is stable, whatever the number of threads.
template <class Real>
class AtomColumns {
 public:
  static constexpr int colours = 4;

  struct Entry {
    Array<Real, 3> place;
    int first_point;
    int atom;
  };

  void sort(const AtomTask<Real>& task, int order);

  /// A colour's columns are numbered from 0 to `per_colour()`, and some may be empty.
  [[nodiscard]] int per_colour() const { return per_colour_; }
  [[nodiscard]] std::span<const Entry> column(int colour, int index) const {
    const int number = colour * per_colour_ + index;
    return {sorted_.data() + starts_[number], sorted_.data() + starts_[number + 1]};
  }

 private:
  /// The sites of successive atoms, in arrays that SIMD instructions fill.
  struct Batch {
    static constexpr int size = 64;
    Array<Array<Real, size>, 3> place;
    Array<int, size> first_point;
    Array<int, size> column;
  };

  int per_colour_ = 0;
  std::vector<int> starts_;
  std::vector<Entry> sorted_;
  std::vector<Batch> batches_;
};

}  // namespace ampforge::pme
