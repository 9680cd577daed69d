#pragma once

#include <climits>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace ampforge::pwa {

/// Remarks for the user, each kept once.
class Warnings {
 public:
  /// `place` is left out of the comparison, so that a remark on a hundred lines is made once.
  void add(const std::string& place, const std::string& remark);
  [[nodiscard]] const std::vector<std::string>& messages() const { return messages_; }

 private:
  std::vector<std::string> remarks_;
  std::vector<std::string> messages_;
};

struct Events;

/// One statement of a configuration.
struct Line {
  std::string place;  ///< FILE:LINE
  std::string keyword;
  std::vector<std::string> arguments;
  /// In place of a reader, for a sample that a program holds: it hands over the events in blocks.
  std::function<void(const std::function<void(const Events&)>&)> stream;

  /// Throws an InputError that names the place and the keyword.
  [[noreturn]] void fail(const std::string& cause) const;
  void expect_count(std::size_t least, std::size_t most, std::string_view usage) const;
  [[nodiscard]] const std::string& word(std::size_t index) const;
  /// As C's atof and atoi read them, but a word that is no number is an error in place of a zero.
  [[nodiscard]] double number(std::size_t index, Warnings& warnings) const;
  [[nodiscard]] int integer(std::size_t index, Warnings& warnings, int least = INT_MIN,
                            int most = INT_MAX) const;

  /// The line whose keyword is argument `index`, with the arguments after it.
  [[nodiscard]] Line from(std::size_t index) const;
  [[nodiscard]] std::string text() const;
};

/// The statements of a configuration with every `include`, `define` and `loop` carried out. The `define`
/// lines remain. `text` starts at line `first_line` of the file `name`.
[[nodiscard]] std::vector<Line> expand_script(std::string_view text, const std::string& name,
                                              Warnings& warnings, std::size_t first_line = 1);

}  // namespace ampforge::pwa
