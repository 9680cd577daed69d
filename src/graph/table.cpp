#include "graph/table.hpp"

#include "core/error.hpp"

namespace ampforge::graph {

Real Table::Row::operator[](int column) const {
  if (block_ == nullptr) {
    AMPFORGE_EXPECT(start_.block == nullptr && start_.literal + column < values_.size());
    return values_[start_.literal + column];
  }
  return {*block_,
          {Op::gather,
           Type::f64,
           static_cast<std::uint16_t>(binding_),
           {start_.node_in(*block_), -1, -1},
           static_cast<std::uint64_t>(column)}};
}

Table::Row Table::row(const Real& index, const Real& rows, int width, const Real& offset) const {
  return {*this, to_integer(clamp(index, 0, rows - 1) * width + offset)};
}

Real Table::find(const Real& value, int count, const Real& offset) const {
  Real found = 0;
  for (int left = count; left > 1; left -= left / 2) {
    const int half = left / 2;
    found += select(Row(*this, to_integer(found + offset))[half] <= value, half, 0);
  }
  return found;
}

}  // namespace ampforge::graph
