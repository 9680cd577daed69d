#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "script/context.hpp"

namespace ampforge::script {

/// What `output` may do to a process folder that is in its way.
enum class Existing : std::uint8_t { set_aside, erase, keep_events };

/// The folder of a process, as the plan will leave it. Its proc card alone defines the process.
class Folder {
 public:
  /// Makes the folder with these cards. Throws InputError if something else has its name.
  static void create(Context& context, const std::filesystem::path& path, Existing existing,
                     const std::string& proc_card, const std::string& run_card,
                     const std::string& param_card);

  /// Throws InputError if there is no such folder, or if it asks for what cannot be done.
  Folder(Context& context, std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path events() const { return path_ / "Events"; }
  /// Such as Cards/run_card.dat for "run_card".
  [[nodiscard]] std::filesystem::path card(std::string_view name) const;

  /// The number after the highest so far, as in "run_03".
  [[nodiscard]] std::string next_run() const;

  /// `given` if it is not 0; otherwise one that follows from the folder's last seed, or a new one.
  std::int64_t take_seed(std::int64_t given);
  void save_seed();

 private:
  void read_state();
  void check_fortran(const std::filesystem::path& folder) const;

  Context* context_;
  std::filesystem::path path_;
  std::int64_t seed_ = 0;
};

}  // namespace ampforge::script
