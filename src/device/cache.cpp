#include "device/cache.hpp"

#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <cstdlib>
#include <fstream>
#include <optional>
#include <sstream>

#include "core/error.hpp"
#include "core/whole_file.hpp"

namespace ampforge::device {
namespace {

constexpr std::size_t digest_length = 32;

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

/// Entries are code that gets run, so only a folder that no other user can write to will do.
std::optional<std::filesystem::path> private_folder() {
  const char* xdg = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  const bool has_xdg = xdg != nullptr && *xdg != '\0';
  if (!has_xdg && home == nullptr) return std::nullopt;
  const std::filesystem::path root = has_xdg ? xdg : std::filesystem::path(home) / ".cache";
  const std::filesystem::path folder = root / "ampforge";
  std::error_code ignored;
  create_directories(root, ignored);
  mkdir(folder.c_str(), S_IRWXU);
  struct stat status {};
  if (stat(folder.c_str(), &status) != 0 || status.st_uid != geteuid()) return std::nullopt;
  if ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0) return std::nullopt;
  return folder;
}

}  // namespace

std::optional<std::string> read_cache(std::string_view key) {
  const auto folder = private_folder();
  if (!folder) return std::nullopt;
  std::ostringstream stored;
  stored << std::ifstream(*folder / digest(key), std::ios::binary).rdbuf();
  const std::string_view entry = stored.view();
  if (entry.size() < digest_length || !entry.starts_with(digest(entry.substr(digest_length))))
    return std::nullopt;
  return std::string(entry.substr(digest_length));
}

bool write_cache(std::string_view key, std::string_view bytes) {
  const auto folder = private_folder();
  if (!folder) return false;
  try {
    WholeFile file(*folder / digest(key));
    file.write(digest(bytes));
    file.write(bytes);
    file.commit();
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

std::string cached(std::string_view key, const std::function<std::string()>& make) {
  if (std::optional<std::string> stored = read_cache(key)) return std::move(*stored);
  std::string bytes = make();
  write_cache(key, bytes);
  return bytes;
}

}  // namespace ampforge::device
