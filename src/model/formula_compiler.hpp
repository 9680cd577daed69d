#pragma once

#include <map>
#include <optional>

#include "model/parameter_points.hpp"

namespace ampforge::model {

/// Turns expressions that change from event to event into steps. All that does not change becomes a constant.
class FormulaCompiler {
 public:
  /// What an expression depends on, directly or through parameters.
  struct Dependence {
    bool momenta = false;  ///< Or a propagator's width.
    bool alpha_s = false;
    bool running = false;

    [[nodiscard]] bool any() const { return momenta || alpha_s || running; }
    bool operator==(const Dependence&) const = default;
  };

  FormulaCompiler(const Ufo& ufo, const std::vector<Input>& inputs, const ParameterPoints& points,
                  std::vector<EventFormula>& formulae)
      : ufo_(ufo), inputs_(inputs), points_(points), formulae_(formulae) {}

  [[nodiscard]] Dependence dependence(const Expression& node);

  /// The index into the formulae, which is the same for those that are equal for every param card. Throws
  /// InputError with the cause alone.
  int compile(const Expression& expression);

 private:
  class Compilation;
  struct Varying {
    int parameter;
    Dependence dependence;
  };

  const std::map<std::string, Varying>& varying();
  void add_dependence(const Expression& node, Dependence& found, int& calls_left) const;

  const Ufo& ufo_;
  const std::vector<Input>& inputs_;
  const ParameterPoints& points_;
  std::vector<EventFormula>& formulae_;
  bool has_varying_ = false;
  std::map<std::string, Varying> varying_;  ///< By name; found on first use.
  EqualValues constants_;
  std::map<std::string, int> shapes_;
  std::map<std::pair<int, std::vector<int>>, int> known_;  ///< By shape and constants.
};

}  // namespace ampforge::model
