#include "model/syntax.hpp"

#include <algorithm>
#include <array>

#include "core/text.hpp"

// The grammar is recursive; `descend` bounds the depth.
// NOLINTBEGIN(misc-no-recursion)
namespace ampforge::model {
namespace {

using Kind = Expression::Kind;

Expression wrap(Kind kind, std::string text, Expression operand) {
  Expression parent{kind, std::move(text)};
  parent.operands.reserve(kind == Kind::attribute || kind == Kind::keyword ? 1 : 3);
  parent.operands.push_back(std::move(operand));
  return parent;
}

std::complex<double> number_of(const Token& token) {
  std::string_view digits = token.text;
  const bool imaginary = digits.ends_with('j') || digits.ends_with('J');
  if (imaginary || digits.ends_with('L')) digits.remove_suffix(1);
  const std::optional<double> value = parse_number(digits);
  if (!value) throw SyntaxError(token.line, fmt::format("'{}' is no number", token.text));
  return imaginary ? std::complex<double>(0, *value) : *value;
}

}  // namespace

Token Parser::take() {
  if (at_end()) unexpected();
  const Token token = tokens_.front();
  tokens_ = tokens_.subspan(1);
  return token;
}

void Parser::unexpected() const {
  const Token& token = tokens_.front();
  throw SyntaxError(token.line,
                    at_end() ? "the expression ends too early" : fmt::format("unexpected '{}'", token.text));
}

void Parser::descend() {
  if (++depth_ > max_nesting) {
    throw SyntaxError(tokens_.front().line, fmt::format("nested deeper than {} levels", max_nesting));
  }
}

bool Parser::accept(std::string_view text) {
  const Token& next = tokens_.front();
  // Most tries fail, so the first letter is checked on its own.
  if (!next.text.starts_with(text.front()) || next.text != text || next.kind == TokenKind::string)
    return false;
  take();
  return true;
}

void Parser::expect(std::string_view text) {
  if (!accept(text)) unexpected();
}

void Parser::expect_end() const {
  if (!at_end()) unexpected();
}

std::string Parser::name() {
  if (tokens_.front().kind != TokenKind::name) unexpected();
  return std::string(take().text);
}

Expression Parser::expression() {
  // Most are one word or number before a comma, `=` or closing bracket, which need none of the rules between.
  if (!at_end() && tokens_.front().kind != TokenKind::symbol && tokens_[1].kind == TokenKind::symbol &&
      tokens_[1].text.size() == 1 &&
      std::string_view(",=)]}:").find(tokens_[1].text[0]) != std::string::npos) {
    return atom();
  }
  descend();
  Expression result = connective("or", &Parser::conjunction);
  if (accept("if")) {
    result = wrap(Kind::conditional, "", std::move(result));
    result.operands.push_back(connective("or", &Parser::conjunction));
    expect("else");
    result.operands.push_back(expression());
  }
  --depth_;
  return result;
}

Expression Parser::connective(const char* word, Rule operand) {
  Expression result = (this->*operand)();
  if (!accept(word)) return result;
  result = wrap(Kind::logic, word, std::move(result));
  do {
    result.operands.push_back((this->*operand)());
  } while (accept(word));
  return result;
}

Expression Parser::conjunction() { return connective("and", &Parser::comparison); }

Expression Parser::comparison() {
  if (accept("not")) {
    descend();
    Expression result = wrap(Kind::logic, "not", comparison());
    --depth_;
    return result;
  }
  Expression result = chain(Kind::sum, "+", "-", &Parser::product);
  static constexpr std::array<std::string_view, 6> relations{"==", "!=", "<=", ">=", "<", ">"};
  for (const std::string_view relation : relations) {
    if (!accept(relation)) continue;
    result = wrap(Kind::logic, std::string(relation), std::move(result));
    result.operands.push_back(chain(Kind::sum, "+", "-", &Parser::product));
    break;
  }
  return result;
}

Expression Parser::chain(Kind kind, std::string_view direct, std::string_view inverse, Rule operand) {
  Expression result = (this->*operand)();
  for (bool first = true;; first = false) {
    const bool is_direct = accept(direct);
    if (!is_direct && !accept(inverse)) return result;
    if (first) result = wrap(kind, std::string(direct), std::move(result));
    result.text += is_direct ? direct : inverse;
    result.operands.push_back((this->*operand)());
  }
}

/// `a % b`, which formats strings, becomes a call of the attribute "%".
Expression Parser::product() {
  Expression result = chain(Kind::product, "*", "/", &Parser::signed_power);
  if (!accept("%")) return result;
  result = wrap(Kind::call, "", wrap(Kind::attribute, "%", std::move(result)));
  result.operands.push_back(signed_power());
  return result;
}

Expression Parser::signed_power() {
  const int outer_depth = depth_;
  Expression result;
  const bool negative = accept("-");
  if (negative || accept("+")) {
    descend();
    result = wrap(Kind::sum, negative ? "-" : "+", signed_power());
  } else if (result = primary(); accept("**")) {
    descend();
    result = wrap(Kind::power, "", std::move(result));
    result.operands.push_back(signed_power());
  }
  depth_ = outer_depth;
  return result;
}

/// Leaves the depth raised by one for each attribute or call; `signed_power` restores it.
Expression Parser::primary() {
  Expression result = atom();
  while (true) {
    if (accept(".")) {
      result = wrap(Kind::attribute, name(), std::move(result));
    } else if (accept("(")) {
      result = wrap(Kind::call, "", std::move(result));
      items(result, ")");
    } else {
      return result;
    }
    descend();
  }
}

Expression Parser::atom() {
  switch (tokens_.front().kind) {
    case TokenKind::name: return {Kind::name, name()};
    case TokenKind::number: return {Kind::number, "", number_of(take())};
    case TokenKind::string: {
      Expression result{Kind::string};
      while (tokens_.front().kind == TokenKind::string) result.text += take().text;
      return result;
    }
    default: return bracketed();
  }
}

Expression Parser::bracketed() {
  Expression result{Kind::list};
  if (accept("[")) {
    items(result, "]");
  } else if (accept("{")) {
    result.kind = Kind::dictionary;
    items(result, "}");
  } else {
    expect("(");
    const bool has_comma = items(result, ")");
    if (!has_comma && result.operands.size() == 1) return std::move(result.operands.front());
  }
  return result;
}

/// Appends the items up to `closer`, and tells whether a comma came.
bool Parser::items(Expression& parent, std::string_view closer) {
  bool has_comma = false;
  while (!accept(closer)) {
    Expression item = expression();
    if (parent.kind == Kind::call && item.kind == Kind::name && accept("=")) {
      item = wrap(Kind::keyword, item.text, expression());
    }
    parent.operands.push_back(std::move(item));
    if (parent.kind == Kind::dictionary) {
      expect(":");
      parent.operands.push_back(expression());
    }
    if (!accept(",")) {
      expect(closer);
      break;
    }
    has_comma = true;
  }
  return has_comma;
}

Expression parse_formula(std::string text) {
  // Strings that run over several lines still hold their backslashes and line ends.
  std::ranges::replace_if(
      text, [](char c) { return c == '\\' || c == '\n' || c == '\r'; }, ' ');
  const std::vector<Token> tokens = tokenize(text);
  if (tokens.empty()) throw SyntaxError(1, "the expression is empty");
  Parser parser(tokens);
  Expression result = parser.expression();
  parser.expect_end();
  return result;
}

}  // namespace ampforge::model
// NOLINTEND(misc-no-recursion)
