#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/whole_file.hpp"

namespace ampforge::io {

/// A new HDF5 file that appears whole or not at all. The library is loaded only now: with its network
/// libraries it would triple the program's start-up time.
class Hdf5File {
 public:
  using Table = std::int64_t;

  /// Throws InputError at once if the place cannot be written to.
  explicit Hdf5File(const std::filesystem::path& path);
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;
  ~Hdf5File();

  /// Doubles in rows, or with no `rows` in one dimension. The columns' names go into the attributes
  /// "properties" and `name`.
  Table add_table(const std::string& name, std::optional<std::uint64_t> rows,
                  std::span<const std::string> columns);
  void write_rows(Table table, std::uint64_t first, std::uint64_t count, const void* doubles);
  void add_integers(const std::string& name, std::span<const int> values);
  /// The name may lead through groups.
  void add_text(const std::string& name, const std::string& text);
  void commit();

 private:
  class Call;

  std::filesystem::path path_;
  WholeFile whole_;
  std::int64_t file_ = -1;
  std::vector<Table> tables_;
};

}  // namespace ampforge::io
