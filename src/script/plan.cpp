#include "script/plan.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "core/text.hpp"
#include "core/whole_file.hpp"
#include "script/commands.hpp"

namespace ampforge::script {
namespace {

void check_writable(std::filesystem::path folder) {
  const std::string wanted = folder.string();
  while (!exists(folder)) folder = folder.parent_path();
  if (!is_directory(folder)) throw InputError("cannot write in {}: {} is a file", wanted, folder.string());
  if (access(folder.c_str(), W_OK) != 0)
    throw InputError("cannot write in {}: {}", folder.string(), std::generic_category().message(errno));
}

}  // namespace

std::filesystem::path full_path(const std::filesystem::path& path) {
  std::error_code error;
  const std::filesystem::path full = weakly_canonical(std::filesystem::current_path() / path, error);
  if (error) throw InputError("cannot reach '{:.200}': {}", path.string(), error.message());
  return full.has_filename() ? full : full.parent_path();
}

bool lies_in(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return std::ranges::mismatch(folder, path).in1 == folder.end();
}

void write_file(const std::filesystem::path& file, std::string_view text) {
  create_directories(absolute(file).parent_path());
  WholeFile whole(file);
  whole.write(text);
  whole.commit();
}

Plan::~Plan() {
  for (const int descriptor : locks_) close(descriptor);
}

void Plan::add(std::function<void()> step) { steps_.emplace_back(place, std::move(step)); }

void Plan::execute() const {
  for (const auto& [where, step] : steps_) at_place(where, step);
}

bool Plan::is_untouched(const Path& path) const {
  return std::ranges::none_of(removed_, [&](const Path& removed) { return lies_in(path, removed); });
}

bool Plan::has(const Path& path) const {
  const Path full = full_path(path);
  return entries_.contains(full) || (is_untouched(full) && exists(full));
}

bool Plan::has_file(const Path& path) const {
  const Path full = full_path(path);
  const auto entry = entries_.find(full);
  return entry == entries_.end() ? has(full) && !is_directory(full) : entry->second.has_value();
}

std::set<std::string> Plan::list(const Path& folder) const {
  const Path full = full_path(folder);
  std::set<std::string> names;
  for (auto entry = entries_.upper_bound(full); entry != entries_.end() && lies_in(entry->first, full);
       ++entry) {
    if (entry->first.parent_path() == full) names.insert(entry->first.filename());
  }
  if (!is_directory(full)) return names;
  for (const auto& entry : std::filesystem::directory_iterator(full)) {
    if (is_untouched(entry.path())) names.insert(entry.path().filename());
  }
  return names;
}

std::string Plan::read(const Path& file) const {
  const Path full = full_path(file);
  if (const auto entry = entries_.find(full); entry != entries_.end() && entry->second) return *entry->second;
  if (!is_untouched(full)) throw InputError("cannot read {}: an earlier line takes it away", file.string());
  return read_text(file);
}

void Plan::note_folders(Path folder) {
  if (is_untouched(folder)) check_writable(folder);
  for (; !has(folder); folder = folder.parent_path()) entries_[folder] = std::nullopt;
}

void Plan::expect(const Path& file, std::string text) {
  if (has(file) && !has_file(file)) throw InputError("cannot write {}: it is a folder", file.string());
  note_folders(full_path(file).parent_path());
  entries_[full_path(file)] = std::move(text);
}

void Plan::write(const Path& file, std::string text) {
  expect(file, text);
  add([file, text = std::move(text)] { write_file(file, text); });
}

void Plan::make_folder(const Path& folder) {
  note_folders(full_path(folder));
  add([folder] { create_directories(folder); });
}

void Plan::forget(const Path& path) {
  note_folders(path.parent_path());
  std::erase_if(entries_, [&](const auto& entry) { return lies_in(entry.first, path); });
  removed_.insert(path);
}

Plan::Path Plan::set_aside(const Path& path) {
  const Path full = full_path(path);
  Path aside;
  for (int number = 1; aside.empty() || has(aside); ++number)
    aside = fmt::format("{}.old{}", full.string(), number);
  forget(full);
  entries_[aside] = std::nullopt;
  add([full, aside] {
    if (exists(full)) std::filesystem::rename(full, aside);
  });
  return aside;
}

void Plan::erase(const Path& path) {
  const Path full = full_path(path);
  forget(full);
  add([full] { remove_all(full); });
}

void Plan::lock(const Path& folder) {
  const Path full = full_path(folder);
  lock_now(full);
  add([this, full] { lock_now(full); });
}

void Plan::lock_now(const Path& folder) {
  struct stat wanted {};
  if (stat(folder.c_str(), &wanted) != 0) return;
  for (const int descriptor : locks_) {
    struct stat held {};
    if (fstat(descriptor, &held) == 0 && held.st_dev == wanted.st_dev && held.st_ino == wanted.st_ino) return;
  }
  // A script may visit more folders than a process can hold open. The oldest gives way.
  constexpr std::size_t most_locks = 256;
  if (locks_.size() == most_locks) {
    close(locks_.front());
    locks_.erase(locks_.begin());
  }
  const int descriptor = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  locks_.push_back(descriptor);
  // Other failures come from file systems without locks.
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw InputError("another ampforge is working in {}; wait for it, or give each job a folder of its own",
                     folder.string());
  }
}

}  // namespace ampforge::script
