#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace ampforge::generator {

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// What goes before a record in a file: its length and its checksum.
[[nodiscard]] std::string record_header(std::string_view record);
/// The next record, unless the file ends within it or it is damaged.
[[nodiscard]] std::optional<std::string> read_record(std::FILE* file);

/// The finished steps of a run, in a file that only grows. However the run ends, the records before the last
/// are whole, and a run that replays them goes on exactly as the first would have.
class Journal {
 public:
  /// It keeps nothing.
  Journal() = default;
  /// Opens or makes the file and locks it. Throws InputError if another run holds it.
  explicit Journal(std::filesystem::path path);
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  /// An empty file is removed.
  ~Journal();

  /// The next stored record. After the last, `append` goes on from there.
  [[nodiscard]] std::optional<std::string> replay();
  void append(std::string_view record);
  [[nodiscard]] bool has_records() const;
  /// Forgets all records.
  void clear();

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  OpenFile file_{nullptr, std::fclose};
  bool replaying_ = false;
};

}  // namespace ampforge::generator
