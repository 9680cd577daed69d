#include "exports/files.hpp"

#include <algorithm>
#include <deque>
#include <fstream>
#include <sstream>

#include "core/error.hpp"
#include "core/version.hpp"
#include "core/whole_file.hpp"
#include "template_files.hpp"

namespace ampforge::exports {
namespace {

bool is_earlier_export(const std::filesystem::path& path) {
  if (!is_regular_file(path)) return false;
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.view().find(export_mark) != std::string_view::npos;
}

}  // namespace

std::string marked(std::string_view comment, std::string_view text) {
  return fmt::format("{} {}, version {}. Another export replaces this file.\n{}", comment, export_mark,
                     version(), text);
}

std::string template_text(std::string_view name) {
  const auto* found = std::ranges::find(template_files, name, &TemplateFile::name);
  AMPFORGE_EXPECT(found != std::end(template_files));
  return std::string(found->text);
}

std::string replaced(std::string text, std::string_view word, std::string_view replacement) {
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos; at += replacement.size())
    text.replace(at, word.size(), replacement);
  return text;
}

std::string harmless(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    const bool is_plain = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    if (!is_plain && std::string_view(" ~+-<>=,.;()/$@{}^|").find(c) == std::string_view::npos) c = '_';
  }
  return result;
}

void write_files(const std::filesystem::path& folder, const Files& files) {
  for (const auto& entry : files) {
    const std::filesystem::path path = folder / entry.first;
    if (exists(path) && !is_earlier_export(path))
      throw InputError("{} exists and is no earlier export; move it away, or name another folder",
                       path.string());
  }
  std::deque<WholeFile> written;
  for (const auto& [name, bytes] : files) {
    const std::filesystem::path path = folder / name;
    std::error_code error;
    create_directories(path.parent_path(), error);
    if (error)
      throw InputError("cannot make the folder {}: {}", path.parent_path().string(), error.message());
    written.emplace_back(path).write(bytes);
  }
  for (WholeFile& file : written) file.commit();
}

}  // namespace ampforge::exports
