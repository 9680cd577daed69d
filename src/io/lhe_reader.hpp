#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "io/event.hpp"

struct gzFile_s;

namespace ampforge::io {

/// The text of a Les Houches file, with or without gzip, in pieces that end with an event. Throws InputError
/// if it is none, or is cut off.
class LheReader {
 public:
  explicit LheReader(std::filesystem::path path);

  /// All up to the end of `<init>`.
  [[nodiscard]] const std::string& head() const { return head_; }
  /// Empty after the last event.
  [[nodiscard]] std::string next();
  /// What follows the last event, once `next` has passed it.
  [[nodiscard]] const std::string& tail() const { return buffer_; }

 private:
  /// False at the end of the file.
  bool fill();
  std::string take(std::size_t bytes);

  std::filesystem::path path_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string head_, buffer_;
};

/// The sum over the processes in a head's `<init>`, and its error [pb]. Throws InputError with the cause
/// alone.
[[nodiscard]] std::pair<double, double> lhe_cross_section(std::string_view head);

/// Reads the numbers of the first event in `text`, and returns its length up to the end of `</event>`. Throws
/// InputError with the cause alone.
std::size_t parse_lhe_event(std::string_view text, Event& event);

}  // namespace ampforge::io
