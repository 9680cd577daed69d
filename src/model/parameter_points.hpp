#pragma once

#include <array>
#include <map>
#include <optional>

#include "model/inputs.hpp"

namespace ampforge::model {

/// The parameters at the card's values.
[[nodiscard]] Scope card_scope(const Ufo& ufo, const std::vector<Input>& inputs);

/// A model's parameters at the card's values and at a few other points. Comparing a formula's values among
/// them shows what it depends on, and which formulae are the same function, without any algebra.
class ParameterPoints {
 public:
  enum Point : std::uint8_t {
    card,
    card_unit_strong,    ///< The card with g_s = 1.
    card_double_strong,  ///< The card with g_s = 2.
    generic,             ///< Every free input moved by its own arbitrary amount, and g_s = 1.
    restriction,  ///< The restriction's own values, with generic ones for free inputs that are zero there.
    point_count
  };
  using Values = std::array<Number, point_count>;

  ParameterPoints(const Ufo& ufo, const std::vector<Input>& inputs);

  /// Throws InputError with the cause alone.
  [[nodiscard]] Values values(const Expression& formula) const;

  /// A parameter's value at the card, if it has one.
  [[nodiscard]] std::optional<Number> find(const std::string& name) const;

  /// Splits off the power of g_s, if it is one. Throws InputError if the value is not finite.
  [[nodiscard]] Coupling coupling(const std::string& name, const Values& values) const;

 private:
  std::array<Scope, point_count> scopes_;
  double strong_coupling_ = 0;
};

/// Gives one index to formulae that agree at all points.
class EqualValues {
 public:
  /// The index stored with equal values, or else `index`, which is then stored.
  int intern(const ParameterPoints::Values& values, int index);
  /// The same with indices of its own.
  int intern(const ParameterPoints::Values& values);

 private:
  int count_ = 0;
  std::multimap<double, std::pair<ParameterPoints::Values, int>> by_size_;
};

}  // namespace ampforge::model
