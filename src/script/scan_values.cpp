#include "script/scan_values.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <span>

#include "core/text.hpp"
#include "model/lexer.hpp"
#include "script/commands.hpp"

namespace ampforge::script {
namespace {

/// A number, or a flat list of them.
struct Value {
  std::vector<double> items;
  bool is_list = false;

  [[nodiscard]] double number() const {
    if (is_list) throw InputError("a list stands where a number is needed");
    return items[0];
  }
  [[nodiscard]] const std::vector<double>& list() const {
    if (!is_list) throw InputError("a number stands where a list, such as [170, 175], is needed");
    return items;
  }
  void append(double item) {
    if (items.size() == max_scan_points) throw InputError("a list can hold {} values", max_scan_points);
    items.push_back(item);
  }
};

Value scalar(double number) {
  if (!std::isfinite(number)) throw InputError("a value is infinite or undefined");
  return {{number}};
}

struct Scope {
  std::map<std::string_view, double> variables{{"pi", std::numbers::pi}, {"e", std::numbers::e}};
  std::size_t work = 0;
};

using Term = std::function<Value(Scope&)>;

Value evaluate(const Term& term, Scope& scope) {
  Value value = term(scope);
  scope.work += 1 + value.items.size();
  if (scope.work > 100 * max_scan_points) throw InputError("it takes too many steps; write a shorter list");
  return value;
}

Value range_of(const std::vector<double>& arguments) {
  if (std::ranges::any_of(arguments, [](double x) { return x != std::floor(x); }))
    throw InputError("range takes whole numbers; write [0.5 * i for i in range(4)] for others");
  const double start = arguments.size() == 1 ? 0 : arguments[0];
  const double stop = arguments[arguments.size() == 1 ? 0 : 1];
  const double step = arguments.size() == 3 ? arguments[2] : 1;
  if (step == 0) throw InputError("the step of a range cannot be 0");
  Value list{{}, true};
  for (int i = 0; (stop - (start + i * step)) * step > 0; ++i) list.append(start + i * step);
  return list;
}

Value call_function(std::string_view name, const std::vector<Value>& values) {
  if (name == "list" && values.size() == 1) return {values[0].list(), true};
  std::vector<double> x(values.size());
  std::ranges::transform(values, x.begin(), &Value::number);
  if (is_one_of(name, {"range", "xrange"}) && !x.empty() && x.size() <= 3) return range_of(x);
  static const std::map<std::string_view, double (*)(double)> unary{
      {"abs", std::abs},     {"float", [](double y) { return y; }},
      {"int", std::trunc},   {"round", std::nearbyint},
      {"floor", std::floor}, {"ceil", std::ceil},
      {"sqrt", std::sqrt},   {"exp", std::exp},
      {"log", std::log},     {"log10", std::log10},
      {"sin", std::sin},     {"cos", std::cos},
      {"tan", std::tan},     {"asin", std::asin},
      {"acos", std::acos},   {"atan", std::atan}};
  if (x.size() == 1 && unary.contains(name)) return scalar(unary.at(name)(x[0]));
  if (x.size() == 2 && name == "pow") return scalar(std::pow(x[0], x[1]));
  if (x.size() == 2 && name == "round")
    return scalar(std::nearbyint(x[0] * std::pow(10, x[1])) / std::pow(10, x[1]));
  if (x.size() > 1 && name == "min") return scalar(std::ranges::min(x));
  if (x.size() > 1 && name == "max") return scalar(std::ranges::max(x));
  throw InputError("there is no function '{}' of {} argument{}; write the values as a list", name, x.size(),
                   x.size() == 1 ? "" : "s");
}

Value combine_lists(std::string_view sign, const Value& left, const Value& right) {
  Value list{{}, true};
  if (sign == "+") {
    list.items = left.list();
    for (const double item : right.list()) list.append(item);
    return list;
  }
  if (sign != "*") throw InputError("'{}' does not apply to a list", sign);
  const std::vector<double>& part = (left.is_list ? left : right).items;
  const std::size_t copies = range_of({(left.is_list ? right : left).number()}).items.size();
  for (std::size_t i = 0; i < copies * part.size(); ++i) list.append(part[i % part.size()]);
  return list;
}

Value combine(std::string_view sign, const Value& left, const Value& right) {
  if (left.is_list || right.is_list) return combine_lists(sign, left, right);
  const double a = left.number();
  const double b = right.number();
  if (sign == "+") return scalar(a + b);
  if (sign == "-") return scalar(a - b);
  if (sign == "*") return scalar(a * b);
  if (sign == "/") return scalar(a / b);
  if (sign == "//") return scalar(std::floor(a / b));
  if (sign == "%") return scalar(a - b * std::floor(a / b));
  if (sign == "**") return scalar(std::pow(a, b));
  if (sign == "and") return scalar(a == 0 ? a : b);
  if (sign == "or") return scalar(a == 0 ? b : a);
  const bool holds =
      a == b ? is_one_of(sign, {"==", "<=", ">="}) : sign == "!=" || sign[0] == (a < b ? '<' : '>');
  return scalar(holds ? 1 : 0);
}

/// One `for NAME in LIST` of a comprehension or, with no name, one `if`.
struct Clause {
  std::string_view name;
  Term term;
};

void comprehend(const Term& item, std::span<const Clause> clauses, Scope& scope, Value& list) {
  if (clauses.empty()) return list.append(evaluate(item, scope).number());
  const Clause& clause = clauses.front();
  const Value value = evaluate(clause.term, scope);
  if (clause.name.empty()) {
    if (value.number() != 0) comprehend(item, clauses.subspan(1), scope, list);
    return;
  }
  const auto outer = scope.variables;
  for (const double number : value.list()) {
    scope.variables[clause.name] = number;
    comprehend(item, clauses.subspan(1), scope, list);
  }
  scope.variables = outer;
}

class ListParser {
 public:
  explicit ListParser(std::string_view text) : tokens_(model::tokenize(text)) {
    tokens_.push_back({model::TokenKind::end_of_line, {}, 0, 0});
  }

  Term whole() { return sequence("", false); }

 private:
  static constexpr int max_operations = 200;  ///< In one item of a list, which bounds the recursion.
  enum Level : std::uint8_t { either, both, comparison, sum, product, power };

  [[nodiscard]] const model::Token& next() const { return tokens_[at_]; }

  bool accept(std::string_view text) {
    if (next().text != text || next().kind == model::TokenKind::string) return false;
    if (!text.empty()) ++at_;
    return true;
  }

  [[noreturn]] void unexpected() const {
    if (next().kind == model::TokenKind::end_of_line) throw InputError("it ends too early");
    throw InputError("'{}' is not expected; a scan takes a list, a range or a comprehension", next().text);
  }

  std::string_view name() {
    if (next().kind != model::TokenKind::name) unexpected();
    return tokens_[at_++].text;
  }

  void count_operation() {
    if (++operations_ > max_operations) throw InputError("it is nested too deeply");
  }

  /// Items up to `closer`. One item with no comma is a list only in square brackets.
  Term sequence(std::string_view closer, bool is_list) {
    std::vector<Term> items;
    std::vector<Clause> clauses;
    const int outer = operations_;
    while (!accept(closer)) {
      operations_ = outer;
      items.push_back(operation(either));
      if (items.size() == 1 && next().text == "for") clauses = comprehension();
      if (clauses.empty() && accept(",")) {
        is_list = true;
      } else if (next().text != closer) {
        unexpected();
      }
    }
    if (items.size() == 1 && !is_list && clauses.empty()) return items[0];
    return [items, clauses](Scope& scope) {
      Value list{{}, true};
      for (const Term& item : items) comprehend(item, clauses, scope, list);
      return list;
    };
  }

  std::vector<Clause> comprehension() {
    std::vector<Clause> clauses;
    while (is_one_of(next().text, {"for", "if"})) {
      const std::string_view variable = tokens_[at_++].text == "for" ? name() : "";
      if (!variable.empty() && !accept("in")) unexpected();
      clauses.push_back({variable, operation(either)});
    }
    return clauses;
  }

  /// Steps over an operator of this level, and returns it.
  std::string_view take_operator(int level) {
    static const std::map<std::string_view, int> levels{
        {"or", either},     {"and", both},      {"<", comparison},  {">", comparison}, {"<=", comparison},
        {">=", comparison}, {"==", comparison}, {"!=", comparison}, {"+", sum},        {"-", sum},
        {"*", product},     {"/", product},     {"%", product},     {"**", power}};
    const auto found = levels.find(next().text);
    if (found == levels.end() || found->second != level || !accept(found->first)) return {};
    return found->first == "/" && accept("/") ? "//" : found->first;
  }

  static Term binary(std::string_view sign, Term left, Term right) {
    return [sign, left = std::move(left), right = std::move(right)](Scope& scope) {
      return combine(sign, evaluate(left, scope), evaluate(right, scope));
    };
  }

  static Term constant(double number) {
    return [number](Scope&) { return scalar(number); };
  }

  Term operation(int level) {
    if (level == power) {
      count_operation();
      if (const std::string_view sign = take_operator(sum); !sign.empty())
        return binary(sign, constant(0), operation(power));
    }
    Term left = level == power ? atom() : operation(level + 1);
    Term previous;
    for (std::string_view sign; !(sign = take_operator(level)).empty();) {
      const Term right = operation(std::min<int>(level + 1, power));
      // a < b < c means a < b and b < c.
      left = previous ? binary("and", left, binary(sign, previous, right)) : binary(sign, left, right);
      if (level == comparison) previous = right;
    }
    return left;
  }

  Term atom() {
    if (accept("[")) return sequence("]", true);
    if (accept("(")) return sequence(")", false);
    if (next().kind == model::TokenKind::number) {
      const std::optional<double> number = parse_number(next().text);
      if (!number) unexpected();
      ++at_;
      return constant(*number);
    }
    std::string_view word = name();
    if (word == "math" && accept(".")) word = name();
    if (accept("(")) return call(word);
    if (next().text == ".") throw InputError("there is no module '{}'; write the values as a list", word);
    return [word](Scope& scope) {
      if (!scope.variables.contains(word)) throw InputError("'{}' is not defined", word);
      return scalar(scope.variables[word]);
    };
  }

  Term call(std::string_view function) {
    std::vector<Term> arguments;
    while (!accept(")")) {
      arguments.push_back(operation(either));
      if (!accept(",") && next().text != ")") unexpected();
    }
    return [function, arguments](Scope& scope) {
      std::vector<Value> values;
      values.reserve(arguments.size());
      for (const Term& argument : arguments) values.push_back(evaluate(argument, scope));
      return call_function(function, values);
    };
  }

  std::vector<model::Token> tokens_;
  std::size_t at_ = 0;
  int operations_ = 0;
};

}  // namespace

std::vector<double> scan_values(std::string_view expression) {
  try {
    Scope scope;
    const Value values = evaluate(ListParser(expression).whole(), scope);
    if (values.list().empty()) throw InputError("it has no values");
    return values.items;
  } catch (const InputError& error) {
    throw InputError("in the scan '{:.60}': {}", trim(expression), error.what());
  }
}

}  // namespace ampforge::script
