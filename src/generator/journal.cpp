#include "generator/journal.hpp"

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <array>
#include <cerrno>
#include <cstdint>

#include "core/error.hpp"

namespace ampforge::generator {
namespace {

using RecordHeader = std::array<std::uint64_t, 2>;

struct stat status_of(std::FILE* file) {
  struct stat status {};
  fstat(fileno(file), &status);
  return status;
}

}  // namespace

std::string record_header(std::string_view record) {
  const RecordHeader header{record.size(), XXH3_64bits(record.data(), record.size())};
  return {reinterpret_cast<const char*>(header.data()), sizeof(header)};
}

std::optional<std::string> read_record(std::FILE* file) {
  RecordHeader header{};
  if (std::fread(header.data(), sizeof(header), 1, file) != 1 ||
      header[0] > static_cast<std::uint64_t>(status_of(file).st_size))
    return std::nullopt;
  std::string record(header[0], '\0');
  if (std::fread(record.data(), 1, record.size(), file) != record.size() ||
      XXH3_64bits(record.data(), record.size()) != header[1])
    return std::nullopt;
  return record;
}

Journal::Journal(std::filesystem::path path)
    : path_(std::move(path)), file_(std::fopen(path_.c_str(), "a+e"), std::fclose), replaying_(true) {
  if (!file_) throw InputError("cannot write {}: {}", path_.string(), std::generic_category().message(errno));
  // Some cluster file systems have no locks at all. A file without a name is that of a run just ended.
  if ((flock(fileno(file_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) ||
      status_of(file_.get()).st_nlink == 0)
    throw InputError("another run is writing these events and holds {}; choose another file", path_.string());
  std::rewind(file_.get());
}

Journal::~Journal() {
  if (file_ && !has_records()) unlink(path_.c_str());
}

bool Journal::has_records() const { return file_ && status_of(file_.get()).st_size > 0; }

std::optional<std::string> Journal::replay() {
  if (!replaying_) return std::nullopt;
  const off_t start = ftello(file_.get());
  if (std::optional<std::string> record = read_record(file_.get())) return record;
  if (std::ferror(file_.get()) != 0 || ftruncate(fileno(file_.get()), start) != 0) fail();
  replaying_ = false;
  return std::nullopt;
}

void Journal::append(std::string_view record) {
  if (!file_) return;
  AMPFORGE_EXPECT(!replaying_);
  const std::string header = record_header(record);
  for (std::string_view rest : {std::string_view(header), record}) {
    while (!rest.empty()) {
      const ssize_t written = write(fileno(file_.get()), rest.data(), rest.size());
      if (written < 0) fail();
      rest.remove_prefix(written);
    }
  }
}

void Journal::clear() {
  if (file_ && ftruncate(fileno(file_.get()), 0) != 0) fail();
  replaying_ = false;
}

void Journal::fail() const {
  throw RunError("cannot write {}: {}", path_.string(), std::generic_category().message(errno));
}

}  // namespace ampforge::generator
