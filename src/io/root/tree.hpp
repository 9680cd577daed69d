#pragma once

#include <span>
#include <string>

#include "io/root/file.hpp"

namespace ampforge::io::root {

/// Reads a branch of numbers from its first entry on, holding one basket at a time.
class Branch {
 public:
  /// Fills `columns[k]` with value k of the next `entries` entries, each of which must hold one per column.
  void read(std::size_t entries, std::span<double* const> columns);

 private:
  friend class Tree;
  Branch(std::shared_ptr<const File> file, ObjectPointer branch, std::string description);
  void load_basket(std::size_t width);

  std::shared_ptr<const File> file_;
  ObjectPointer branch_;
  std::string description_;
  int code_ = 0;
  std::size_t next_basket_ = 0;
  std::uint64_t next_entry_ = 0;
  std::string basket_;
  std::size_t offset_ = 0;
  std::size_t entries_left_ = 0;
};

/// A TTree whose branches hold numbers or arrays of numbers.
class Tree {
 public:
  Tree(const std::filesystem::path& path, const std::string& name);

  [[nodiscard]] std::uint64_t entries() const { return entries_; }
  [[nodiscard]] bool has(const std::string& branch) const { return branches_.contains(branch); }
  /// Throws InputError if there is none of this name, or it holds objects.
  [[nodiscard]] Branch branch(const std::string& name) const;

 private:
  std::shared_ptr<const File> file_;
  std::string name_;
  std::uint64_t entries_ = 0;
  std::map<std::string, ObjectPointer> branches_;
};

}  // namespace ampforge::io::root
