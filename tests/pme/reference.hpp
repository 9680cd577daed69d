#pragma once

#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "core/text.hpp"
#include "device/communicator.hpp"
#include "pme/parameters.hpp"
#include "pme/pqr.hpp"

namespace ampforge::pme::test {

/// A line of a table with a header and tabs.
struct Row {
  std::map<std::string, std::string> text;

  [[nodiscard]] double operator[](const std::string& column) const { return std::stod(text.at(column)); }
};

/// AMPFORGE_PME_REFERENCE names a folder with more systems in the same format.
inline std::string data_file(const std::string& name) {
  const char* folder = std::getenv("AMPFORGE_PME_REFERENCE");
  return (folder != nullptr ? folder : AMPFORGE_TEST_DATA "/pme") + ("/" + name);
}

inline std::vector<Row> read_table(const std::string& name) {
  const std::string text = read_text(data_file(name));
  const std::vector<std::string_view> lines = split_lines(text);
  const std::vector<std::string_view> header = split_words(lines[0]);
  std::vector<Row> rows;
  for (const std::string_view line : std::span(lines).subspan(1)) {
    const std::vector<std::string_view> words = split_words(line);
    if (!words.empty()) rows.emplace_back();
    for (std::size_t i = 0; i < words.size(); ++i) rows.back().text.emplace(header.at(i), words[i]);
  }
  return rows;
}

inline Row find_row(const std::string& table, const std::map<std::string, std::string>& wanted) {
  for (const Row& row : read_table(table)) {
    if (std::includes(row.text.begin(), row.text.end(), wanted.begin(), wanted.end())) return row;
  }
  throw std::out_of_range("no such row in " + table);
}

/// The columns NAME_x, NAME_y and NAME_z, atom by atom.
inline std::vector<double> vectors_of(const std::vector<Row>& table, const std::string& name) {
  std::vector<double> values;
  for (const Row& row : table)
    values.insert(values.end(), {row[name + "_x"], row[name + "_y"], row[name + "_z"]});
  return values;
}

inline Matrix3 virial_of(const Row& row) {
  return {{{row["vir_xx"], row["vir_xy"], row["vir_xz"]},
           {row["vir_xy"], row["vir_yy"], row["vir_yz"]},
           {row["vir_xz"], row["vir_yz"], row["vir_zz"]}}};
}

inline System reference_system(const std::string& name) { return read_pqr(data_file(name + ".pqr")); }

/// With a converged real-space sum.
inline Parameters reference_parameters(const std::string& name, int order) {
  const Row row = find_row("index.tsv", {{"system", name}});
  const auto points = [&](const char* column) { return static_cast<int>(row[column]); };
  return {row["beta"], 6 / row["beta"], {points("nx"), points("ny"), points("nz")}, order};
}

/// The RMS over atoms with `width` values each.
inline double rms_difference(const std::vector<double>& a, const std::vector<double>& b, int width = 3) {
  if (a.size() != b.size()) return HUGE_VAL;
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return std::sqrt(sum * width / static_cast<double>(a.size()));
}

inline double largest_difference(const Matrix3& a, const Matrix3& b) {
  double largest = 0;
  for (int k = 0; k < 9; ++k) {
    const double difference = std::abs(a[k / 3][k % 3] - b[k / 3][k % 3]);
    if (!(difference <= largest)) largest = difference;
  }
  return largest;
}

/// A run of the atoms, wherever they lie. The last of three or more ranks gets none.
inline std::vector<double> share_of(const std::vector<double>& values, int width,
                                    const device::Communicator& ranks) {
  const int holders = ranks.size() > 2 ? ranks.size() - 1 : ranks.size();
  const auto start = [&](int rank) {
    return values.begin() + std::ssize(values) / width * std::min(rank, holders) / holders * width;
  };
  return {start(ranks.rank()), start(ranks.rank() + 1)};
}

inline System share_of(const System& whole, const device::Communicator& ranks) {
  return {whole.cell, share_of(whole.positions, 3, ranks), share_of(whole.charges, 1, ranks),
          ranks.rank() == ranks.size() - 1 ? whole.exclusions : std::vector<Exclusion>{}};
}

}  // namespace ampforge::pme::test
