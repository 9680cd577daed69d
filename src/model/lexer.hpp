#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace ampforge::model {

/// A fault in a model's text, which the catcher places in its file or object.
class SyntaxError : public InputError {
 public:
  SyntaxError(int line_number, const std::string& cause) : InputError("{}", cause), line(line_number) {}
  int line;
};

enum class TokenKind : std::uint8_t { name, number, string, symbol, end_of_line };

struct Token {
  TokenKind kind;
  std::string_view text;  ///< A string comes without its quotes, and with its escapes as written.
  int line;
  int column;
};

/// Python's tokens. Each logical line that holds any is closed by `end_of_line`.
[[nodiscard]] std::vector<Token> tokenize(std::string_view text);

/// The formula with each name and number as `replacement` gives it. One that cannot be split into tokens is
/// left alone, to be refused where it is needed.
[[nodiscard]] std::string replace_tokens(const std::string& formula,
                                         const std::function<std::string(const Token&)>& replacement);

}  // namespace ampforge::model
