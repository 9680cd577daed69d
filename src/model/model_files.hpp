#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ampforge::model {

struct BuiltInFile {
  std::string_view model, name, text;
};

/// The contents of models/, which the build embeds.
[[nodiscard]] std::span<const BuiltInFile> built_in_files();

/// A model file or card. Throws InputError if it cannot be read or is beyond the size limit.
[[nodiscard]] std::string read_bounded(const std::filesystem::path& path);

/// The files of one UFO model, in a folder or built in.
struct ModelFiles {
  std::string name;
  std::filesystem::path folder;  ///< Empty if built in.

  [[nodiscard]] bool has(const std::string& file) const;
  [[nodiscard]] std::string read(const std::string& file) const;

  /// The file's name for messages.
  [[nodiscard]] std::string place(const std::string& file) const;

  /// "default" first if there is one; last "full", which restricts nothing.
  [[nodiscard]] std::vector<std::string> restrictions() const;
  /// What the bare name means.
  [[nodiscard]] std::string default_restriction() const;
};

struct ModelChoice {
  ModelFiles files;
  std::string restriction;  ///< One of ModelFiles::restrictions.
  std::vector<ModelFiles> add_ons;

  /// A name for it that holds in any working directory.
  [[nodiscard]] std::string location() const;
  /// Without folders, and without the restriction if that is the default.
  [[nodiscard]] std::string name() const;
};

/// Resolves NAME[-RESTRICTION] or DIR[-RESTRICTION], and any +NAME or +DIR after it.
[[nodiscard]] ModelChoice find_model(std::string_view name);

}  // namespace ampforge::model
