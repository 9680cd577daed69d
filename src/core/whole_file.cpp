#include "core/whole_file.hpp"

#include <unistd.h>

#include <cerrno>
#include <random>
#include <utility>

#include "core/error.hpp"

namespace ampforge {

WholeFile::WholeFile(std::filesystem::path path) : path_(std::move(path)) {
  if (is_regular_file(path_)) path_ = canonical(path_);
  if (is_regular_file(path_) || !exists(path_)) {
    partial_ = path_;
    partial_.replace_filename(
        fmt::format(".{}.{:08x}.partial", path_.filename().string(), std::random_device{}()));
  }
  file_ = partial_.empty() ? std::fopen(path_.c_str(), "we") : std::fopen(partial_.c_str(), "wxe");
  if (file_ == nullptr) {
    throw InputError("cannot write {}: {}", path_.string(), std::generic_category().message(errno));
  }
}

WholeFile::~WholeFile() {
  if (file_ != nullptr) static_cast<void>(std::fclose(file_));
  if (!partial_.empty()) unlink(partial_.c_str());
}

void WholeFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_) != bytes.size()) fail();
}

void WholeFile::commit() {
  if (std::fflush(file_) != 0 || (!partial_.empty() && fsync(fileno(file_)) != 0)) fail();
  if (std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (!partial_.empty() && std::rename(partial_.c_str(), path_.c_str()) != 0) fail();
  partial_.clear();
}

void WholeFile::fail() const {
  throw RunError("cannot write {}: {}", path_.string(), std::generic_category().message(errno));
}

}  // namespace ampforge
