#include "model/declarations.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>
#include <unordered_map>

#include "model/formula.hpp"

// Expressions are trees of bounded depth, and so is the chain of imports.
// NOLINTBEGIN(misc-no-recursion)
namespace ampforge::model {
namespace {

using Kind = Expression::Kind;
using Names = std::unordered_map<std::string, Value>;

/// Text that joining and naming strings may add to what the files hold.
constexpr std::size_t max_copied_characters = std::size_t{64} << 20U;

constexpr int max_import_depth = 16;

constexpr std::array required_modules{"parameters", "particles", "couplings", "lorentz", "vertices"};
constexpr std::array optional_modules{"configuration", "function_library", "coupling_orders", "running"};
/// Read only if another file uses them.
constexpr std::array auxiliary_modules{"form_factors", "propagators"};
/// They hold programs, or what matters only in loops and in MadGraph's own widths.
constexpr std::array unread_modules{"object_library", "write_param_card", "build_restrict", "decays",
                                    "CT_couplings",   "CT_parameters",    "CT_vertices"};

/// The UFO's classes, with their fields in the order of positional arguments.
const std::map<std::string, std::vector<std::string>>& constructors() {
  static const std::map<std::string, std::vector<std::string>> table{
      {"Particle",
       {"pdg_code", "name", "antiname", "spin", "color", "mass", "width", "texname", "antitexname",
        "charge"}},
      {"Parameter", {"name", "nature", "type", "value", "texname", "lhablock", "lhacode"}},
      {"Coupling", {"name", "value", "order"}},
      {"Lorentz", {"name", "spins", "structure"}},
      {"Vertex", {"name", "particles", "color", "lorentz", "couplings"}},
      {"CouplingOrder", {"name", "expansion_order", "hierarchy", "perturbative_expansion"}},
      {"Function", {"name", "arguments", "expression"}},
      {"FormFactor", {"name", "type", "value"}},
      {"Propagator", {"name", "numerator", "denominator"}},
      {"Running", {"name", "run_objects", "value"}},
  };
  return table;
}

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

template <class T>
const T& expect(const Value& value, std::string_view what) {
  const T* content = std::get_if<T>(&value.content);
  if (content == nullptr) throw InputError("expected {}", what);
  return *content;
}

struct Library {
  const ModelFiles& files;
  std::deque<Declaration> declarations;
  std::map<std::string, Names> modules;
  std::size_t copied_characters = 0;
  std::map<std::string, bool> additions;
  int open_modules = 0;

  /// Null for a module that holds nothing needed at tree level.
  const Names* import(const std::string& module);
  /// Whether this is a further file of the model's own that declares objects, as hand-made models have.
  bool is_addition(const std::string& module);
};

class ModuleReader {
 public:
  ModuleReader(Library& library, const std::string& module)
      : library_(library), names_(library.modules[module]), file_(module + ".py") {}

  void read() {
    const std::string text = library_.files.read(file_);
    place_ = library_.files.place(file_);
    try {
      read_lines(tokenize(text));
    } catch (const SyntaxError& error) {
      throw InputError("{}:{}: {}", place_, error.line, error.what());
    } catch (const InputError& error) {
      throw InputError("{}:{}: {}", place_, line_, error.what());
    }
  }

 private:
  void read_lines(std::span<const Token> tokens) {
    std::optional<int> skipped_block;  // The column of its head.
    while (!tokens.empty()) {
      const std::size_t length =
          std::ranges::find(tokens, TokenKind::end_of_line, &Token::kind) - tokens.begin();
      const Token& head = tokens.front();
      Parser parser(tokens.first(length + 1));
      tokens = tokens.subspan(length + 1);
      if (skipped_block && head.column > *skipped_block) continue;
      line_ = head.line;
      skipped_block.reset();
      if (!is_reached(parser, head)) {
        skipped_block = head.column;
        continue;
      }
      while (!parser.at_end() && statement(parser)) {
        if (!parser.accept(";")) parser.expect_end();
      }
    }
  }

  /// Reads the head of a block, if the line has one, and tells whether what follows it counts.
  bool is_reached(Parser& parser, const Token& head) {
    if (head.kind == TokenKind::string || is_among(head.text, {"except", "def", "class", "print", "pass"})) {
      return false;
    }
    if (is_among(head.text, {"for", "while", "with", "del", "exec", "raise"})) {
      throw InputError("model files are read, never run, so '{}' is not supported; write its result out",
                       head.text);
    }
    if (!is_among(head.text, {"if", "elif", "else", "try", "finally"})) return true;
    const std::string word = parser.name();
    bool& taken = branch_taken_[head.column];
    if (taken && word.starts_with("el")) return false;
    const bool is_test = word.ends_with("if");
    taken = is_test && value(parser.expression()).number() != 0.0;
    parser.expect(":");
    return taken || !is_test;
  }

  /// Tells whether the rest of the line matters at tree level.
  bool statement(Parser& parser) {
    if (parser.accept("import")) {
      import_modules(parser);
    } else if (parser.accept("from")) {
      import_from(parser);
    } else if (const Expression target = parser.expression(); parser.accept("+=")) {
      if (target.kind != Kind::name) throw InputError("'+=' needs a name before it");
      names_[target.text] = value({Kind::sum, "++", {}, {target, parser.expression()}});
    } else if (!parser.accept("=")) {
      value(target);
    } else if (target.kind == Kind::name) {
      names_[target.text] = value(parser.expression());
    } else if (target.kind != Kind::attribute) {
      throw InputError("only names and attributes can be assigned to");
    } else if (is_among(target.text, {"counterterm", "loop_particles"})) {
      return false;
    } else {
      expect<Declaration*>(value(target.operands[0]), "a UFO object")->fields[target.text] =
          value(parser.expression());
    }
    return true;
  }

  /// The last part of a dotted name, or "" for dots alone.
  static std::string module_name(Parser& parser, bool& reached_import) {
    std::string name;
    do {
      while (parser.accept(".")) name.clear();
      reached_import = parser.accept("import");
      if (!reached_import) name = parser.name();
    } while (!reached_import && parser.accept("."));
    return name;
  }

  void import_modules(Parser& parser) {
    bool reached_import = false;
    do {
      const std::string module = module_name(parser, reached_import);
      if (library_.is_addition(module)) library_.import(module);
      names_[parser.accept("as") ? parser.name() : module] = {Import{module}};
    } while (parser.accept(","));
  }

  void import_from(Parser& parser) {
    bool reached_import = false;
    const Names* source = library_.import(module_name(parser, reached_import));
    if (!reached_import) parser.expect("import");
    if (parser.accept("*")) {
      if (source == nullptr) return;
      for (const auto& [name, value] : *source) names_[name] = value;
      return;
    }
    parser.accept("(");
    while (!parser.accept(")")) {
      const std::string name = parser.name();
      const bool is_known = source != nullptr && source->contains(name);
      if (source == nullptr && library_.is_addition(name)) library_.import(name);
      names_[parser.accept("as") ? parser.name() : name] = is_known ? source->at(name) : Value{Import{name}};
      if (!parser.accept(",")) break;
    }
    parser.accept(")");
  }

  Value value(const Expression& node) {
    switch (node.kind) {
      case Kind::string: return {node.text};
      case Kind::name:
        if (node.text == "None") return {};
        if (node.text == "True" || node.text == "False") return {Number(node.text == "True" ? 1 : 0)};
        if (is_among(node.text, {"float", "complex", "int", "bool"})) return {Import{node.text}};
        return look_up(names_, node.text, file_);
      case Kind::attribute: return attribute(node);
      case Kind::call: return call(node);
      case Kind::list:
      case Kind::dictionary: return list(node);
      case Kind::sum: return sum(node);
      default: return arithmetic(node);
    }
  }

  Value look_up(const auto& names, const std::string& name, std::string_view owner) {
    const auto found = names.find(name);
    if (found == names.end()) throw InputError("'{}' is not defined in {}", name, owner);
    const auto* text = std::get_if<std::string>(&found->second.content);
    if (text != nullptr) count_copy(text->size());
    return found->second;
  }

  Value attribute(const Expression& node) {
    const Value owner = value(node.operands[0]);
    if (const auto* import = std::get_if<Import>(&owner.content)) {
      if (is_among(import->module, {"cmath", "math"})) return {evaluate(node, {})};
      const Names* names = library_.import(import->module);
      return names == nullptr ? Value{Import{node.text}} : look_up(*names, node.text, import->module + ".py");
    }
    return look_up(expect<Declaration*>(owner, "a module or UFO object")->fields, node.text, "that object");
  }

  Value list(const Expression& node) {
    std::vector<Value> items;
    items.reserve(node.operands.size());
    int nesting = 0;
    for (const Expression& operand : node.operands)
      nesting = std::max(nesting, items.emplace_back(value(operand)).nesting);
    if (nesting >= max_nesting) throw InputError("lists are nested deeper than {} levels", max_nesting);
    return {std::make_shared<const std::vector<Value>>(std::move(items)), nesting + 1};
  }

  Value sum(const Expression& node) {
    if (node.text.find('-') != std::string::npos) return arithmetic(node);
    Value result = value(node.operands[0]);
    auto* text = std::get_if<std::string>(&result.content);
    if (text == nullptr) return arithmetic(node);
    for (std::size_t i = 1; i < node.operands.size(); ++i) *text += value(node.operands[i]).text();
    return result;
  }

  /// Puts numbers in place of the files' own names, leaving what `evaluate` knows.
  void substitute(Expression& node) {
    const Expression& root = node.kind == Kind::attribute ? node.operands[0] : node;
    if (root.kind == Kind::name && (names_.contains(root.text) || is_among(root.text, {"True", "False"})) &&
        !is_among(root.text, {"cmath", "math", "pi"})) {
      node = {Kind::number, "", value(node).number()};
    }
    for (std::size_t i = node.kind == Kind::call ? 1 : 0; i < node.operands.size(); ++i)
      substitute(node.operands[i]);
  }

  Value arithmetic(Expression node) {
    substitute(node);
    return {evaluate(node, {})};
  }

  Value call(const Expression& node) {
    const Expression& callee = node.operands[0];
    if (callee.kind == Kind::attribute && callee.text == "anti") {
      return declare({"Antiparticle", {}, {{"particle", value(callee.operands[0])}}});
    }
    if (callee.kind == Kind::attribute && callee.text == "replace" && node.operands.size() == 3) {
      return replaced(value(callee.operands[0]).text(), value(node.operands[1]).text(),
                      value(node.operands[2]).text());
    }
    if (callee.kind == Kind::attribute && is_among(callee.text, {"%", "format"})) return formatted(node);
    const auto constructor = constructors().find(callee.text);
    if (constructor == constructors().end()) return arithmetic(node);
    Declaration declaration{callee.text};
    for (std::size_t i = 1; i < node.operands.size(); ++i) {
      const Expression& argument = node.operands[i];
      if (argument.kind == Kind::keyword) {
        declaration.fields[argument.text] = value(argument.operands[0]);
      } else if (i <= constructor->second.size()) {
        declaration.fields[constructor->second[i - 1]] = value(argument);
      } else {
        throw InputError("argument {} of {} needs its keyword", i, callee.text);
      }
    }
    return declare(std::move(declaration));
  }

  Value replaced(std::string_view text, const std::string& from, const std::string& to) {
    std::string result;
    for (std::size_t at = text.find(from); !from.empty() && at != std::string::npos; at = text.find(from)) {
      count_copy(to.size());
      result.append(text.substr(0, at)).append(to);
      text.remove_prefix(at + from.size());
    }
    return {result.append(text)};
  }

  /// `text % (a, b)` with `%s` and `%d`, or `text.format(a, b)` with `{}` and `{0}`.
  Value formatted(const Expression& node) {
    const bool is_percent = node.operands[0].text == "%";
    std::vector<Value> arguments;
    for (const Expression& operand : std::span(node.operands).subspan(1))
      std::ranges::copy(value(operand).items(), std::back_inserter(arguments));
    const std::string pattern = value(node.operands[0].operands[0]).text();
    std::string result;
    std::size_t next = 0;
    for (std::string_view rest = pattern; !rest.empty();) {
      const std::size_t start = rest.find(is_percent ? '%' : '{');
      result += rest.substr(0, start);
      if (start == std::string::npos) break;
      const std::string_view field = rest.substr(start, is_percent ? 2 : rest.find('}', start) + 1 - start);
      std::size_t index = arguments.size();
      if (is_among(field, {"%s", "%d", "%i", "{}"})) index = next++;
      if (field.size() == 3 && field[1] >= '0' && field[1] <= '9') index = field[1] - '0';
      if (index >= arguments.size())
        throw InputError("the field '{:.20}' of a string cannot be filled", field);
      const auto* number = std::get_if<Number>(&arguments[index].content);
      const std::string text =
          number != nullptr ? fmt::format("{}", number->real()) : arguments[index].text();
      count_copy(text.size());
      result += text;
      rest.remove_prefix(start + field.size());
    }
    return {result};
  }

  void count_copy(std::size_t characters) {
    library_.copied_characters += characters;
    if (library_.copied_characters > max_copied_characters)
      throw InputError("the model's strings grow too long");
  }

  Value declare(Declaration declaration) {
    declaration.place = fmt::format("{}:{}", place_, line_);
    return {&library_.declarations.emplace_back(std::move(declaration))};
  }

  Library& library_;
  Names& names_;
  std::string file_;
  std::string place_;
  int line_ = 0;
  std::map<int, bool> branch_taken_;  ///< By the column of the latest `if`.
};

const Names* Library::import(const std::string& module) {
  if (!modules.contains(module)) {
    const bool is_optional =
        std::ranges::count(optional_modules, module) + std::ranges::count(auxiliary_modules, module) != 0 &&
        files.has(module + ".py");
    if (!is_optional && std::ranges::count(required_modules, module) == 0 && !is_addition(module))
      return nullptr;
    if (++open_modules > max_import_depth) throw InputError("imports nest deeper than {}", max_import_depth);
    ModuleReader(*this, module).read();
    --open_modules;
  }
  return &modules.at(module);
}

bool Library::is_addition(const std::string& module) {
  const auto is_in = [&](const auto& list) { return std::ranges::count(list, module) != 0; };
  if (is_in(required_modules) || is_in(optional_modules) || is_in(auxiliary_modules) ||
      is_in(unread_modules) || !files.has(module + ".py")) {
    return false;
  }
  if (additions.contains(module)) return additions[module];
  const std::string text = files.read(module + ".py");
  return additions[module] = std::ranges::any_of(constructors(), [&](const auto& constructor) {
           return text.find(constructor.first + "(") != std::string::npos;
         });
}

/// Of `__init__.py`, only the names after `import` and `from` matter.
void import_additions(Library& library) {
  const std::string file = "__init__.py";
  if (!library.files.has(file)) return;
  const std::string text = library.files.read(file);
  try {
    std::set<std::string_view> seen;
    bool imports = false;
    for (const Token& token : tokenize(text)) {
      if (token.kind == TokenKind::end_of_line) imports = false;
      if (token.kind != TokenKind::name) continue;
      if (imports && seen.insert(token.text).second && library.is_addition(std::string(token.text)))
        library.import(std::string(token.text));
      imports = imports || is_among(token.text, {"import", "from"});
    }
  } catch (const SyntaxError& error) {
    throw InputError("{}:{}: {}", library.files.place(file), error.line, error.what());
  }
}

}  // namespace

Number Value::number() const { return expect<Number>(*this, "a number"); }
const std::string& Value::text() const { return expect<std::string>(*this, "a string"); }

int Value::integer() const {
  const double real = number().real();
  if (number() != std::round(real) || std::abs(real) > 2e9) throw InputError("{} is no integer", real);
  return static_cast<int>(real);
}

const Declaration& Value::declaration(std::string_view type) const {
  const Declaration& declaration = *expect<Declaration*>(*this, type);
  if (declaration.type != type) throw InputError("expected {}, not {}", type, declaration.type);
  return declaration;
}

std::vector<Value> Value::items() const {
  const auto* list = std::get_if<Items>(&content);
  return list == nullptr ? std::vector{*this} : **list;
}

const Value* Declaration::find(std::string_view field) const {
  const auto found = fields.find(field);
  const bool is_set = found != fields.end() && !std::holds_alternative<std::monostate>(found->second.content);
  return is_set ? &found->second : nullptr;
}

const Value& Declaration::at(std::string_view field) const {
  const Value* value = find(field);
  if (value == nullptr) throw InputError("{} lacks '{}'", type, field);
  return *value;
}

std::deque<Declaration> read_declarations(const ModelFiles& files) {
  Library library{files};
  for (const char* module : optional_modules) library.import(module);
  for (const char* module : required_modules) library.import(module);
  import_additions(library);
  return std::move(library.declarations);
}

}  // namespace ampforge::model
// NOLINTEND(misc-no-recursion)
