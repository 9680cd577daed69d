#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace ampforge::script {

/// What a script will do. All of it is read and checked before the first step is taken, so that a mistake in
/// its last line costs no run and changes no file. Meanwhile the plan shows the files as they will be.
class Plan {
 public:
  using Path = std::filesystem::path;

  Plan() = default;
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan();

  /// The place in the script of the steps that are added from now on.
  std::string place;

  void add(std::function<void()> step);
  void execute() const;

  [[nodiscard]] bool has(const Path& path) const;
  [[nodiscard]] bool has_file(const Path& path) const;
  /// The names in a folder.
  [[nodiscard]] std::set<std::string> list(const Path& folder) const;
  [[nodiscard]] std::string read(const Path& file) const;

  /// Makes the folders above the file too.
  void write(const Path& file, std::string text);
  void make_folder(const Path& folder);
  /// A file that another step makes.
  void expect(const Path& file, std::string text);
  /// Renames a file or folder to the first free NAME.oldN, which it returns.
  Path set_aside(const Path& path);
  void erase(const Path& path);

  /// Keeps other runs of the program out of a folder while the plan lives. Throws InputError if one is in it.
  void lock(const Path& folder);

 private:
  /// Whether the disk still tells what will be at this absolute path.
  [[nodiscard]] bool is_untouched(const Path& path) const;
  void forget(const Path& path);
  void note_folders(Path folder);
  void lock_now(const Path& folder);

  std::vector<std::pair<std::string, std::function<void()>>> steps_;
  std::map<Path, std::optional<std::string>> entries_;  ///< Texts of files; folders have none.
  std::set<Path> removed_;
  std::vector<int> locks_;
};

/// The absolute form, without links and with no separator at its end.
[[nodiscard]] std::filesystem::path full_path(const std::filesystem::path& path);

/// Whether `path` is `folder` or lies in it. Both are full paths.
[[nodiscard]] bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Writes a whole file now, with the folders above it.
void write_file(const std::filesystem::path& file, std::string_view text);

}  // namespace ampforge::script
