#pragma once

#include <complex>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "model/model_files.hpp"

namespace ampforge::model {

struct Declaration;
struct Value;

/// A list or tuple, or a dictionary's keys and values in turn.
using Items = std::shared_ptr<const std::vector<Value>>;

/// A module or anything from one that is not read, such as `cmath`.
struct Import {
  std::string module;
};

/// What a name in a UFO file stands for. The accessors throw InputError for another type.
struct Value {
  std::variant<std::monostate, std::complex<double>, std::string, Items, Declaration*, Import> content;
  int nesting = 0;  ///< Levels of lists.

  [[nodiscard]] std::complex<double> number() const;
  [[nodiscard]] int integer() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] const Declaration& declaration(std::string_view type) const;

  /// Anything but a list counts as a list of itself.
  [[nodiscard]] std::vector<Value> items() const;
};

/// One object of a UFO, such as `Particle(name = 'g', ...)`.
struct Declaration {
  std::string type;
  std::string place;  ///< File and line.
  std::map<std::string, Value, std::less<>> fields;

  /// Null if the field is absent or None.
  [[nodiscard]] const Value* find(std::string_view field) const;
  [[nodiscard]] const Value& at(std::string_view field) const;
};

/// The objects that a UFO's files declare, in order. The files are read as data: imports, assignments,
/// literals, arithmetic, string formats, `if` and the UFO's constructors are understood, and other statements
/// that could matter are refused.
[[nodiscard]] std::deque<Declaration> read_declarations(const ModelFiles& files);

}  // namespace ampforge::model
