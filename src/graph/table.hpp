#pragma once

#include <span>

#include "graph/integer.hpp"

namespace ampforge::graph {

/// An array of doubles that each event indexes on its own: one bound at launch, or host values for literal
/// indices.
class Table {
 public:
  class Row {
   public:
    Real operator[](int column) const;

   private:
    friend class Table;
    Row(const Table& table, const Integer& start)
        : block_(table.block_), binding_(table.binding_), values_(table.values_), start_(start) {}

    Block* block_;
    int binding_;
    std::span<const double> values_;
    Integer start_;
  };

  Table(Block& block, int binding) : block_(&block), binding_(binding) {}
  explicit Table(std::span<const double> values) : values_(values) {}

  /// Row `index` (a whole number) of `rows` rows of `width` values that start at element `offset`.
  /// The index is clamped, NaN included, so that no event reads outside the table.
  [[nodiscard]] Row row(const Real& index, const Real& rows, int width = 1, const Real& offset = 0) const;

  /// The last of `count` ascending values from element `offset` that is at most `value`, or 0 if none is.
  [[nodiscard]] Real find(const Real& value, int count, const Real& offset = 0) const;

 private:
  Block* block_ = nullptr;
  int binding_ = 0;
  std::span<const double> values_;
};

}  // namespace ampforge::graph
