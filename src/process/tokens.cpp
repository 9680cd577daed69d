#include "process/tokens.hpp"

#include <algorithm>
#include <charconv>

#include "core/text.hpp"

namespace ampforge::process {

std::vector<std::string> tokenise(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n\f\v";
  const std::string lower = lowercase(text);
  std::vector<std::string> tokens;
  for (std::size_t start = 0; (start = lower.find_first_not_of(blanks, start)) != std::string::npos;) {
    std::size_t end = start + 1;
    if (std::string_view("<=>!").find(lower[start]) != std::string_view::npos) {
      end = lower.find_first_not_of("<=>", end);
    } else if (lower.compare(start, 2, "$$") == 0) {
      ++end;
    } else if (std::string_view(",()/|$@").find(lower[start]) == std::string_view::npos) {
      end = lower.find_first_of(std::string(blanks) + ",()/|$@<=>!{", start);
      if (end != std::string::npos && lower[end] == '{')
        end = std::min(lower.find('}', end), lower.size()) + 1;
    }
    tokens.push_back(lower.substr(start, end - start));
    start = end;
  }
  return tokens;
}

std::optional<int> parse_integer(std::string_view word) {
  int value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  return error == std::errc{} && end == word.end() ? std::optional(value) : std::nullopt;
}

}  // namespace ampforge::process
