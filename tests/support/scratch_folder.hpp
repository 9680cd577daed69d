#pragma once

#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <string_view>

namespace ampforge::testing {

/// A temporary folder that goes with its contents.
class ScratchFolder {
 public:
  ScratchFolder() { create_directory(path_); }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    remove_all(path_, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Makes a file, and the folders above it.
  std::filesystem::path write(const std::filesystem::path& name, std::string_view text) {
    create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << text;
    return path_ / name;
  }

 private:
  std::filesystem::path path_ =
      std::filesystem::temp_directory_path() / ("ampforge-test-" + std::to_string(std::random_device{}()));
};

}  // namespace ampforge::testing
