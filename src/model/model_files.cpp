#include "model/model_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <sstream>

#include "core/error.hpp"
#include "core/text.hpp"

namespace ampforge::model {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t max_file_mib = 64;

/// The tree part of loop_sm is sm, so it has only the files that differ.
bool belongs_to(const BuiltInFile& file, std::string_view model) {
  return file.model == model || (model == "loop_sm" && file.model == "sm");
}

const BuiltInFile* find_built_in(std::string_view model, std::string_view name) {
  const BuiltInFile* found = nullptr;
  for (const BuiltInFile& file : built_in_files()) {
    if (file.name == name && belongs_to(file, model) && (found == nullptr || file.model == model))
      found = &file;
  }
  return found;
}

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return is_regular_file(path, ignored);
}

bool is_model_folder(const fs::path& folder) { return is_file(folder / "particles.py"); }

std::vector<std::string> names_in(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) names.push_back(entry.path().filename());
  return names;
}

std::vector<fs::path> search_path() {
  const char* variable = std::getenv("AMPFORGE_MODEL_PATH");  // NOLINT(concurrency-mt-unsafe): never set
  std::istringstream list(variable == nullptr ? "" : variable);
  std::vector<fs::path> folders;
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  return folders;
}

std::optional<ModelFiles> locate(const std::string& name) {
  if (name.empty()) return std::nullopt;
  const ModelFiles built_in{lowercase(name), {}};
  if (built_in.name == "sm") return built_in;
  std::vector<fs::path> folders{name};
  for (const fs::path& root : search_path()) folders.push_back(root / name);
  const auto found = std::ranges::find_if(folders, is_model_folder);
  if (found == folders.end()) return built_in.has("particles.py") ? std::optional(built_in) : std::nullopt;
  return ModelFiles{(absolute(*found) / "").lexically_normal().parent_path().filename(), *found};
}

std::optional<ModelChoice> choose(const std::string& name) {
  if (const std::optional<ModelFiles> files = locate(name))
    return ModelChoice{*files, files->default_restriction()};
  for (std::size_t dash = name.rfind('-'); dash != std::string::npos && dash > 0;
       dash = name.rfind('-', dash - 1)) {
    const std::optional<ModelFiles> files = locate(name.substr(0, dash));
    if (!files) continue;
    const std::string restriction = name.substr(dash + 1);
    const std::vector<std::string> known = files->restrictions();
    if (std::ranges::count(known, restriction) == 0) {
      throw InputError("model {} has no restriction '{}'{}; it has: {}", files->name, restriction,
                       suggestion(restriction, known), fmt::join(known, ", "));
    }
    return ModelChoice{*files, restriction};
  }
  return std::nullopt;
}

std::string full_name(const ModelFiles& files) {
  return files.folder.empty() ? files.name
                              : (absolute(files.folder) / "").lexically_normal().parent_path().string();
}

std::string suffix(const ModelChoice& choice) {
  return choice.restriction == choice.files.default_restriction() ? "" : "-" + choice.restriction;
}

[[noreturn]] void refuse_unknown_model(const std::string& name) {
  std::error_code ignored;
  if (fs::is_directory(name, ignored)) throw InputError("{} is no UFO model: it has no particles.py", name);
  std::vector<std::string> known;
  for (const BuiltInFile& file : built_in_files()) {
    known.emplace_back(file.model);
  }
  for (const fs::path& root : search_path()) {
    for (const std::string& entry : names_in(root)) {
      if (is_model_folder(root / entry)) known.push_back(entry);
    }
  }
  throw InputError(
      "unknown model '{}'{}; give a UFO folder, or put the folder above it on AMPFORGE_MODEL_PATH", name,
      suggestion(name.substr(0, name.rfind('-')), known));
}

}  // namespace

std::string read_bounded(const fs::path& path) {
  if (is_file(path) && file_size(path) > max_file_mib << 20U) {
    throw InputError("{} is larger than {} MiB, the limit for model files and cards", path.string(),
                     max_file_mib);
  }
  return read_text(path);
}

bool ModelFiles::has(const std::string& file) const {
  return folder.empty() ? find_built_in(name, file) != nullptr : is_file(folder / file);
}

std::string ModelFiles::read(const std::string& file) const {
  if (!has(file)) throw InputError("the model lacks the file {}", place(file));
  return folder.empty() ? std::string(find_built_in(name, file)->text) : read_bounded(folder / file);
}

std::string ModelFiles::place(const std::string& file) const {
  return (folder.empty() ? fs::path(name) : folder) / file;
}

std::vector<std::string> ModelFiles::restrictions() const {
  std::vector<std::string> files = names_in(folder);
  for (const BuiltInFile& file : built_in_files()) {
    if (folder.empty() && find_built_in(name, file.name) == &file) files.emplace_back(file.name);
  }
  constexpr std::string_view prefix = "restrict_";
  std::vector<std::string> names;
  for (const std::string& file : files) {
    if (file.starts_with(prefix) && file.ends_with(".dat") && file != "restrict_full.dat") {
      names.push_back(fs::path(file).stem().string().substr(prefix.size()));
    }
  }
  std::ranges::sort(names, {}, [](const std::string& entry) { return entry == "default" ? "" : entry; });
  names.emplace_back("full");
  return names;
}

std::string ModelFiles::default_restriction() const {
  return has("restrict_default.dat") ? "default" : "full";
}

std::string ModelChoice::location() const {
  std::string text = full_name(files) + suffix(*this);
  for (const ModelFiles& add_on : add_ons) text += "+" + full_name(add_on);
  return text;
}

std::string ModelChoice::name() const {
  std::string text = files.name + suffix(*this);
  for (const ModelFiles& add_on : add_ons) text += "+" + add_on.name;
  return text;
}

ModelChoice find_model(std::string_view name) {
  // A folder's name may hold a plus too, so the shortest start that names a model is taken.
  std::optional<ModelChoice> choice;
  std::size_t start = 0;
  for (std::size_t end = 0; end != std::string_view::npos;) {
    end = name.find('+', end + 1);
    const std::string part(name.substr(start, end - start));
    if (!choice) {
      choice = choose(part);
      if (choice) start = end + 1;
    } else if (const std::optional<ModelFiles> files = locate(part)) {
      choice->add_ons.push_back(*files);
      start = end + 1;
    }
  }
  if (!choice || start != 0) refuse_unknown_model(std::string(name.substr(start)));
  return *choice;
}

}  // namespace ampforge::model
