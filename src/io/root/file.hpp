#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "io/root/bytes.hpp"
#include "io/root/object.hpp"

namespace ampforge::io::root {

/// What precedes each record of a file.
struct Key {
  std::uint32_t record_bytes = 0;  ///< As stored, the key included.
  std::uint32_t object_bytes = 0;  ///< Before compression.
  std::uint16_t key_bytes = 0;
  std::uint16_t cycle = 0;
  std::uint64_t position = 0;
  std::string class_name;
  std::string name;

  explicit Key(Cursor& cursor);
};

struct Histogram {
  std::vector<double> edges;  ///< Ascending, and one more than the contents.
  std::vector<double> contents;
};

/// A ROOT file to read from, on any number of threads. Every fault is an InputError that names the place.
class File {
 public:
  explicit File(const std::filesystem::path& path);

  [[nodiscard]] const std::string& path() const { return path_; }

  /// The newest object at `name` (`folder/name` in a folder), whose class must start with one of `classes`.
  [[nodiscard]] Object object(const std::string& name, const std::vector<std::string>& classes) const;
  [[nodiscard]] Histogram histogram(const std::string& name) const;

  /// Throws Damage if the file is too short.
  [[nodiscard]] std::string bytes(std::uint64_t position, std::uint64_t count) const;
  [[noreturn]] void fail(const std::string& part, const Damage& damage) const;

 private:
  [[nodiscard]] std::vector<Key> keys_of_folder(std::uint64_t position) const;
  [[nodiscard]] Object read(const Key& key) const;

  std::string path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::uint64_t size_ = 0;
  std::vector<Layout> layouts_;
  std::vector<Key> keys_;
};

}  // namespace ampforge::io::root
