#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/param_card.hpp"

namespace ampforge::script {

/// Whether a value in a param card starts with `scan`.
[[nodiscard]] bool is_scan(std::string_view value);

/// An entry whose value is `scan:LIST`, or `scanN:LIST` to move together with the others of the same N.
struct ScannedEntry {
  model::CardKey key;
  std::string name;
  std::string link;  ///< N, or "".
  std::vector<double> values;
  std::size_t stride = 1;  ///< The number of points from one value to the next.

  /// Throws InputError.
  explicit ScannedEntry(const model::ParamCard::Entry& entry);

  [[nodiscard]] double at(std::size_t point) const { return values[point / stride % values.size()]; }
};

/// All combinations of the values of a card's scans. They go by block and code, with widths last, and the
/// last changes fastest.
struct Scan {
  std::vector<ScannedEntry> entries;
  std::size_t points = 1;

  /// Throws InputError.
  explicit Scan(const model::ParamCard& card);
};

/// The run after `name` in a scan: run_02 after run_01, and top_scan_02 after top.
[[nodiscard]] std::string next_scan_run(std::string_view name);

/// Such as "scan_run_0[1-3].txt".
[[nodiscard]] std::string scan_table_name(std::string_view first_run, std::string_view last_run);

/// A column's title, such as "mass#6".
[[nodiscard]] std::string column_title(const model::CardKey& key);

/// A run's line in MadGraph's table of results, below the titles of its columns if it is the first.
[[nodiscard]] std::string table_lines(std::string_view run,
                                      std::span<const std::pair<std::string, double>> columns, bool is_first);

}  // namespace ampforge::script
