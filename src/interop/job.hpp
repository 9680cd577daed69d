#pragma once

#include <functional>
#include <limits>
#include <span>
#include <vector>

#include "backend/batch.hpp"
#include "interop/public/ampforge.h"

namespace ampforge::interop {

/// A number for each event, which goes into a column of amplitude::Columns.
struct Input {
  const char* name = "";
  int column = 0;
  const double* values = nullptr;
  double fallback = 0;  ///< If `values` is null.
  double low = 0, high = std::numeric_limits<double>::max();
};

/// How one of the caller's arrays, with `width` numbers for each event, comes from a kernel's results.
struct Field {
  /// Doubles from these columns; a negative one gives zero.
  static Field of_columns(backend::Target target, std::vector<int> columns);
  /// Ints: the row of `table` whose number is in this column.
  static Field of_table(backend::Target target, int column, int width, std::vector<int> table);

  int width = 1;
  int index_column = -1;  ///< Negative for doubles.
  std::vector<int> entries;
  device::cuda::Handle entries_on_gpu;

  [[nodiscard]] int rows() const { return static_cast<int>(entries.size()) / width; }
  [[nodiscard]] std::size_t event_bytes() const {
    return width * (index_column < 0 ? sizeof(double) : sizeof(int));
  }
};

/// A compiled kernel that reads amplitude::Columns, and what its results mean. Result 0 must be finite.
struct Pass {
  std::function<void(backend::Queue&, std::size_t events, const backend::Batch& points,
                     const backend::Batch& results)>
      launch;
  int results = 1;  ///< Columns.
  std::vector<Field> fields;
};

/// One call's work, in the caller's memory.
struct Job {
  std::size_t events = 0;
  const double* momenta = nullptr;
  ampforge_layout layout{};
  std::span<const Input> inputs;   ///< At most four.
  std::span<void* const> outputs;  ///< For each of the pass's fields; null if it is not wanted.
  /// For momenta that do, or do not, allow amplitude::Options::beams_along_z. Any thread may call it.
  std::function<const Pass&(bool along_z)> pass_for;
  void* stream = nullptr;  ///< As in ampforge_batch.
  /// If set, it is called often on the caller's thread, and may throw to stop the work.
  std::function<void()> poll;

  /// Of the event's first number, in doubles.
  [[nodiscard]] std::ptrdiff_t offset(std::size_t event) const {
    const std::size_t page = layout.page_events == 0 ? 0 : event / layout.page_events;
    return static_cast<std::ptrdiff_t>(page) * layout.page +
           static_cast<std::ptrdiff_t>(event - page * layout.page_events) * layout.event;
  }
};

}  // namespace ampforge::interop
