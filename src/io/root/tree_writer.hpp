#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/whole_file.hpp"
#include "io/root/object.hpp"

namespace ampforge::io::root {

struct BranchShape {
  std::string name;
  TypeCode type = float64;  ///< int32, float32 or float64.
  int width = 1;            ///< Values in each entry.
  std::string counter;      ///< For an array: an earlier int32 branch, which holds `width` in each entry.
};

/// Writes a ROOT file that holds one tree. Equal entries give equal bytes: the file bears no date.
class TreeWriter {
 public:
  TreeWriter(const std::filesystem::path& path, std::string tree, const std::vector<BranchShape>& shapes);

  /// Adds one basket to each branch. `columns` has `entries` values for each value of each branch in turn.
  void append(std::size_t entries, std::span<const double* const> columns);
  void commit();

 private:
  struct GrowingBranch {
    BranchShape shape;
    std::vector<double> basket_bytes;
    std::vector<double> positions;
    double plain_bytes = 0;
  };

  [[nodiscard]] Object tree_object() const;
  void spool(std::string_view record);

  WholeFile file_;
  /// Holds the records until the header, which comes first and points at the last of them, is known.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_;
  std::string tree_;
  std::vector<GrowingBranch> branches_;
  std::vector<double> first_entries_{0};  ///< Of each basket, and then the count of entries.
  std::uint64_t end_;
};

}  // namespace ampforge::io::root
