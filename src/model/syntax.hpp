#pragma once

#include <complex>
#include <span>
#include <string>
#include <vector>

#include "model/lexer.hpp"

namespace ampforge::model {

/// Levels of brackets, signs, powers and calls in one expression.
constexpr int max_nesting = 200;

/// A Python expression. Sums and products are flat, so that a long formula is not a deep one.
struct Expression {
  enum class Kind : std::uint8_t {
    number,
    string,
    name,
    attribute,    ///< `text` of operand 0.
    call,         ///< Operand 0 with the others as arguments.
    keyword,      ///< The argument `text` = operand 0.
    list,         ///< Or tuple.
    dictionary,   ///< Keys and values in turn.
    sum,          ///< `text` holds '+' or '-' for each operand.
    product,      ///< `text` holds '*' or '/' for each operand.
    power,        ///< Base, exponent.
    logic,        ///< `text` is a comparison, "and", "or" or "not".
    conditional,  ///< Operand 0 if operand 1 else operand 2.
  };

  Kind kind = Kind::number;
  std::string text;
  std::complex<double> number;
  std::vector<Expression> operands;
};

/// Reads one logical line, whose tokens end with `end_of_line`. Throws SyntaxError.
class Parser {
 public:
  explicit Parser(std::span<const Token> tokens) : tokens_(tokens) {}

  [[nodiscard]] Expression expression();
  [[nodiscard]] std::string name();
  [[nodiscard]] bool at_end() const { return tokens_.front().kind == TokenKind::end_of_line; }

  /// Steps over the next token if it is this symbol or word.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  void expect_end() const;

 private:
  using Rule = Expression (Parser::*)();

  Token take();
  [[noreturn]] void unexpected() const;
  void descend();
  Expression connective(const char* word, Rule operand);
  Expression conjunction();
  Expression comparison();
  Expression chain(Expression::Kind kind, std::string_view direct, std::string_view inverse, Rule operand);
  Expression product();
  Expression signed_power();
  Expression primary();
  Expression atom();
  Expression bracketed();
  bool items(Expression& parent, std::string_view closer);

  std::span<const Token> tokens_;
  int depth_ = 0;
};

/// The expression that a UFO holds in a string, such as a coupling's value. Throws SyntaxError.
[[nodiscard]] Expression parse_formula(std::string text);

}  // namespace ampforge::model
