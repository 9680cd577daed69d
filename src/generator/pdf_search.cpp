#include "generator/pdf_search.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <sstream>

#include "core/error.hpp"
#include "core/text.hpp"
#include "generator/pdf_info.hpp"

namespace ampforge::generator {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> paths_in(const char* variable) {
  const char* value = std::getenv(variable);
  std::istringstream list(value == nullptr ? "" : value);
  std::vector<fs::path> paths;
  for (std::string path; std::getline(list, path, ':');) {
    if (!path.empty()) paths.emplace_back(path);
  }
  return paths;
}

/// False also where permission is lacking.
bool is_file(const fs::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored);
}

std::vector<fs::path> installed_sets(std::span<const fs::path> search_path) {
  std::vector<fs::path> sets;
  for (const fs::path& place : search_path) {
    const auto known = std::ssize(sets);
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(place, ignored)) {
      if (is_file(pdf_info_file(entry.path()))) sets.push_back(entry.path());
    }
    std::sort(sets.begin() + known, sets.end());
  }
  return sets;
}

std::optional<fs::path> find_by_name(const std::string& name, std::span<const fs::path> search_path) {
  for (const fs::path& place : search_path) {
    if (is_file(pdf_info_file(place / name))) return place / name;
  }
  return std::nullopt;
}

struct IndexEntry {
  double first_id = -1;
  std::string name;
};

/// The set of pdfsets.index, whose lines read "ID NAME VERSION", that starts at `lhaid` or last before it.
IndexEntry indexed_set(int lhaid, std::span<const fs::path> search_path) {
  IndexEntry best;
  for (const fs::path& place : search_path) {
    if (!is_file(place / "pdfsets.index")) continue;
    const std::string text = read_text(place / "pdfsets.index");
    for (const std::string_view line : split_lines(text)) {
      const std::vector<std::string_view> words = split_words(line);
      const double id = words.size() < 2 ? -1 : parse_number(words[0]).value_or(-1);
      if (id > best.first_id && id <= lhaid) best = {id, std::string(words[1])};
    }
  }
  return best;
}

std::optional<PdfLocation> member_of(const fs::path& folder, int lhaid, double first_id_otherwise) {
  PdfInfo info;
  info.read(read_text(pdf_info_file(folder)), pdf_info_file(folder).string());
  const double first_id = info.number("SetIndex", first_id_otherwise);
  if (first_id < 0 || lhaid < first_id || lhaid >= first_id + info.number("NumMembers", 1))
    return std::nullopt;
  return PdfLocation{folder, lhaid - static_cast<int>(first_id)};
}

[[noreturn]] void not_installed(const std::string& wanted, std::span<const fs::path> search_path) {
  std::string places;
  for (const fs::path& place : search_path) places += (places.empty() ? "" : ", ") + place.string();
  throw InputError(
      "the PDF set {} is not installed in any of {}; install it with 'lhapdf install' or unpack it into a "
      "folder on LHAPDF_DATA_PATH (scripts/install_pdf installs the default set, lhaid {})",
      wanted, places, Settings{}.lhaid);
}

PdfLocation find_by_id(int lhaid, std::span<const fs::path> search_path) {
  const IndexEntry indexed = indexed_set(lhaid, search_path);
  if (const auto folder = find_by_name(indexed.name, search_path)) {
    if (const auto found = member_of(*folder, lhaid, indexed.first_id)) return *found;
  }
  for (const fs::path& folder : installed_sets(search_path)) {
    if (const auto found = member_of(folder, lhaid, -1)) return *found;
  }
  not_installed(
      fmt::format("with lhaid {}{}", lhaid, indexed.first_id == lhaid ? " (" + indexed.name + ")" : ""),
      search_path);
}

}  // namespace

fs::path pdf_info_file(const fs::path& folder) { return folder / (folder.filename().string() + ".info"); }

std::vector<fs::path> pdf_search_path() {
  std::vector<fs::path> path = paths_in("LHAPDF_DATA_PATH");
  for (const fs::path& place : paths_in("LHAPATH")) path.push_back(place);
  for (const fs::path& programs : paths_in("PATH")) {
    if (is_file(programs / "lhapdf-config"))
      path.push_back((programs / "../share/LHAPDF").lexically_normal());
  }
  for (const fs::path& prefix : paths_in("CONDA_PREFIX")) path.push_back(prefix / "share/LHAPDF");
  path.insert(path.end(), {"/usr/local/share/LHAPDF", "/usr/share/LHAPDF", "/usr/share/lhapdf"});
  std::error_code ignored;
  path.push_back(fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() /
                 "share/ampforge/pdf");
  // In the Python package this code is a shared library, and the program is the interpreter.
  Dl_info self{};
  if (dladdr(reinterpret_cast<void*>(&pdf_search_path), &self) != 0 &&
      fs::path(self.dli_fname).extension() == ".so")
    path.push_back(fs::path(self.dli_fname).parent_path().parent_path() / "share/ampforge/pdf");
  return path;
}

PdfLocation find_pdf(const Settings& settings, std::span<const fs::path> search_path) {
  if (settings.pdf_set.empty()) return find_by_id(settings.lhaid, search_path);
  fs::path name = fs::path(settings.pdf_set + "/").parent_path();
  int member = 0;
  const std::string last = name.filename().string();
  if (name.has_parent_path() && last.size() <= 4 &&
      last.find_first_not_of("0123456789") == std::string::npos) {
    member = static_cast<int>(parse_number(last).value_or(0));
    name = name.parent_path();
  }
  if (const auto folder = find_by_name(name.string(), search_path)) return {*folder, member};
  if (is_file(pdf_info_file(name))) return {name, member};
  std::vector<std::string> names;
  for (const fs::path& folder : installed_sets(search_path)) names.push_back(folder.filename().string());
  not_installed(fmt::format("'{}'{}", name.string(), suggestion(name.string(), names)), search_path);
}

}  // namespace ampforge::generator
