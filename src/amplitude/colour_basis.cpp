#include "amplitude/colour_basis.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>

namespace ampforge::amplitude {
namespace {

using SparseRow = std::map<int, Number>;

/// The indices as they follow each other, from the open one and then from the lowest.
std::vector<int> reading_order(const Flow& flow) {
  std::vector<int> order;
  std::bitset<Flow::indices> seen;
  for (int start = -1; start < (flow.is_plain() ? Flow::open_index : Flow::indices); ++start) {
    for (int index = start < 0 ? Flow::open_index : start; index >= 0 && !seen[index];
         index = flow.next[index]) {
      seen[index] = true;
      order.push_back(flow.next[index]);
    }
  }
  return order;
}

void subtract(SparseRow& row, const SparseRow& other, Number factor) {
  for (const auto& [column, value] : other) {
    const auto entry = row.try_emplace(column, 0).first;
    entry->second -= factor * value;
    if (std::norm(entry->second) < 1e-20 * std::norm(factor * value)) row.erase(entry);
  }
}

}  // namespace

ColourBasis::ColourBasis(std::span<const ColourTensor> spanning, const ColourTensor& preferred) {
  std::map<Flow, int> columns;
  for (const ColourTensor& tensor : spanning) {
    for (const auto& entry : tensor) columns.emplace(entry.first, 0);
  }
  std::map<std::pair<bool, std::vector<int>>, const Flow*> ranked;
  for (const auto& entry : columns)
    ranked[{!preferred.contains(entry.first), reading_order(entry.first)}] = &entry.first;
  std::vector<const Flow*> flows;
  for (const auto& entry : ranked) {
    columns[*entry.second] = static_cast<int>(flows.size());
    flows.push_back(entry.second);
  }

  std::map<int, SparseRow> rows;  // By pivot.
  // Real and imaginary parts enter apart, so that the basis and its colour matrix are real.
  for (std::size_t i = 0; i < 2 * spanning.size() && rows.size() < flows.size(); ++i) {
    SparseRow row;
    for (const auto& [flow, value] : spanning[i / 2]) {
      const double part = i % 2 == 0 ? value.real() : value.imag();
      if (std::abs(part) > 1e-12 * std::abs(value)) row[columns[flow]] = part;
    }
    for (const auto& [column, value] : SparseRow(row)) {
      if (const auto known = rows.find(column); known != rows.end()) subtract(row, known->second, value);
    }
    if (row.empty()) continue;
    const auto [pivot, leading] = *row.begin();
    for (auto& entry : row) entry.second = snapped(entry.second / leading);
    for (auto& entry : rows) {
      if (const auto found = entry.second.find(pivot); found != entry.second.end())
        subtract(entry.second, row, found->second);
    }
    rows[pivot] = std::move(row);
  }

  for (const auto& [pivot, row] : rows) {
    pivots_[*flows[pivot]] = static_cast<int>(vectors_.size());
    ColourTensor& vector = vectors_.emplace_back();
    for (const auto& [column, value] : row) vector[*flows[column]] = snapped(value);
  }
}

std::map<int, Number> ColourBasis::coordinates(const ColourTensor& tensor) const {
  std::map<int, Number> result;
  for (const auto& [flow, value] : tensor) {
    if (const auto pivot = pivots_.find(flow); pivot != pivots_.end()) result[pivot->second] = value;
  }
  return result;
}

Number snapped(Number value) {
  const auto snap = [&](double part) {
    constexpr double denominator = 16 * 81;
    const double fraction = std::round(part * denominator) / denominator;
    return std::abs(part - fraction) < 1e-14 * std::abs(value) ? fraction + 0.0 : part;
  };
  return {snap(value.real()), snap(value.imag())};
}

}  // namespace ampforge::amplitude
