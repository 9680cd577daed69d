#include "model/lexer.hpp"

namespace ampforge::model {
namespace {

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
constexpr bool is_quote(char c) { return c == '\'' || c == '"'; }
constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  std::vector<Token> run() && {
    tokens_.reserve(text_.size() / 4 + 16);
    while (at_ < text_.size()) step();
    if (open_brackets_ > 0) throw SyntaxError(bracket_line_, "a bracket is never closed");
    close_line();
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  void step() {
    const char c = peek();
    if (is_line_end(c)) {
      if (open_brackets_ == 0) close_line();
      advance();
    } else if (c == '\\' && is_line_end(peek(1))) {
      ++at_;
      advance();
    } else if (c == '#') {
      while (at_ < text_.size() && !is_line_end(peek())) ++at_;
    } else if (c == ' ' || c == '\t' || c == '\f') {
      ++at_;
    } else if (is_quote(c) || (is_quote(peek(1)) && std::string_view("rRuUb").find(c) != std::string::npos)) {
      read_string();
    } else if (is_letter(c)) {
      read_name();
    } else if (is_digit(c) || (c == '.' && is_digit(peek(1)))) {
      read_number();
    } else {
      read_symbol();
    }
  }

  /// Steps over one character or line end.
  void advance() {
    const char c = text_[at_++];
    if (!is_line_end(c)) return;
    if (c == '\r' && peek() == '\n') ++at_;
    ++line_;
    line_start_ = at_;
  }

  void emit(TokenKind kind, std::size_t length) {
    tokens_.push_back({kind, text_.substr(at_, length), line_, static_cast<int>(at_ - line_start_)});
    at_ += length;
  }

  void close_line() {
    if (!tokens_.empty() && tokens_.back().kind != TokenKind::end_of_line) emit(TokenKind::end_of_line, 0);
  }

  void read_name() {
    std::size_t length = 0;
    while (is_letter(peek(length)) || is_digit(peek(length))) ++length;
    emit(TokenKind::name, length);
  }

  void read_number() {
    std::size_t length = 0;
    while (is_digit(peek(length)) || peek(length) == '.' || is_letter(peek(length))) {
      const char c = peek(length++);
      if ((c == 'e' || c == 'E') && (peek(length) == '+' || peek(length) == '-')) ++length;
    }
    emit(TokenKind::number, length);
  }

  void read_string() {
    Token token{TokenKind::string, {}, line_, static_cast<int>(at_ - line_start_)};
    if (!is_quote(peek())) ++at_;
    const std::string_view quote = text_.substr(at_, peek(1) == peek() && peek(2) == peek() ? 3 : 1);
    at_ += quote.size();
    const std::size_t start = at_;
    while (peek() != quote.front() || !text_.substr(at_).starts_with(quote)) {
      if (at_ >= text_.size() || (quote.size() == 1 && is_line_end(peek()))) {
        throw SyntaxError(token.line, "a string is never closed");
      }
      if (peek() == '\\' && at_ + 1 < text_.size()) ++at_;
      advance();
    }
    token.text = text_.substr(start, at_ - start);
    tokens_.push_back(token);
    at_ += quote.size();
  }

  void read_symbol() {
    const char c = peek();
    if ((c == '(' || c == '[' || c == '{') && open_brackets_++ == 0) bracket_line_ = line_;
    if ((c == ')' || c == ']' || c == '}') && --open_brackets_ < 0) {
      throw SyntaxError(line_, fmt::format("'{}' closes no bracket", c));
    }
    const bool is_pair =
        c == '*' ? peek(1) == '*' : peek(1) == '=' && std::string_view("=!<>+").find(c) != std::string::npos;
    emit(TokenKind::symbol, is_pair ? 2 : 1);
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  std::size_t at_ = 0;
  std::size_t line_start_ = 0;
  int line_ = 1;
  int open_brackets_ = 0;
  int bracket_line_ = 0;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text) { return Lexer(text).run(); }

std::string replace_tokens(const std::string& formula,
                           const std::function<std::string(const Token&)>& replacement) try {
  std::string result;
  const char* copied = formula.data();
  for (const Token& token : tokenize(formula)) {
    if (token.kind != TokenKind::name && token.kind != TokenKind::number) continue;
    result.append(copied, token.text.data()).append(replacement(token));
    copied = token.text.data() + token.text.size();
  }
  return result.append(copied, formula.data() + formula.size());
} catch (const SyntaxError&) {
  return formula;
}

}  // namespace ampforge::model
