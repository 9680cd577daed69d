#pragma once

#include <cstdio>
#include <filesystem>
#include <string_view>

namespace ampforge {

/// A file that appears whole or not at all: it takes its name only in `commit`.
/// A path that is no regular file, such as a named pipe or /dev/null, is written directly.
class WholeFile {
 public:
  /// Throws InputError at once if the place cannot be written to.
  explicit WholeFile(std::filesystem::path path);
  WholeFile(const WholeFile&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;
  ~WholeFile();

  void write(std::string_view bytes);
  void commit();
  /// For a library that writes by name: the file that `commit` renames. Empty when writing directly.
  [[nodiscard]] const std::filesystem::path& partial_path() const { return partial_; }

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path partial_;  ///< Empty when writing directly, and after `commit`.
  std::FILE* file_ = nullptr;
};

}  // namespace ampforge
