#pragma once

#include <deque>
#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace ampforge::script {

/// One command of a script, without comment. It has at least one word.
struct Command {
  std::string text;
  std::string place;  ///< Such as "top.mg5:12".
  int depth = 0;      ///< The number of `import command` lines that led to it.

  /// Quotes hold a word together, and are removed.
  [[nodiscard]] std::vector<std::string> words() const;
  /// Word `index` in lower case, or "".
  [[nodiscard]] std::string keyword(std::size_t index = 0) const;
  /// The text that follows the first `count` words.
  [[nodiscard]] std::string after(std::size_t count) const;
};

using Commands = std::deque<Command>;

/// Joins lines that end in a backslash, drops `#` comments and cuts at `;`. Messages call the text `source`.
[[nodiscard]] Commands split_commands(std::string_view text, std::string_view source);

/// `word` as a script would hold it: in quotes if it needs them.
[[nodiscard]] std::string as_word(std::string_view word);

/// Replaces a leading `~`, and `$NAME` or `${NAME}` if the environment has it.
[[nodiscard]] std::filesystem::path expand_path(std::string_view word);

[[nodiscard]] bool is_one_of(std::string_view word, std::initializer_list<std::string_view> list);

/// An InputError whose message starts with its place in a script.
class PlacedError : public InputError {
 public:
  using InputError::InputError;
};

/// Calls `action`, and puts `place` before the message of an InputError that has none yet.
template <class Action>
void at_place(std::string_view place, const Action& action) {
  try {
    action();
  } catch (const PlacedError&) {
    throw;
  } catch (const InputError& error) {
    if (std::string_view(error.what()).starts_with(fmt::format("{}:", place)))
      throw PlacedError("{}", error.what());
    throw PlacedError("{}: {}", place, error.what());
  }
}

}  // namespace ampforge::script
