#pragma once

#include "model/formula_compiler.hpp"

namespace ampforge::model {

/// Fills a model's couplings and formulae. All throw InputError with the cause alone.
class CouplingTable {
 public:
  /// In place of the index of a coupling that is zero.
  static constexpr int zero_by_restriction = -1;
  static constexpr int zero_by_card = -2;

  CouplingTable(const Ufo& ufo, const std::vector<Input>& inputs, const ParameterPoints& points, Model& model)
      : ufo_(ufo),
        points_(points),
        model_(model),
        compiler_(ufo, inputs, points, model.formulae),
        plain_(ufo.couplings.size()) {}

  /// The index into Model::couplings of one of the UFO's.
  int index(int ufo_coupling);
  /// The same for its product with the scalars of a Lorentz structure.
  int index(int ufo_coupling, const std::vector<Expression>& scalars);

  /// The index into Model::formulae.
  int formula(const Expression& expression) { return compiler_.compile(expression); }

 private:
  int add(const std::string& name, const Expression& fixed, const std::vector<Expression>& form_factors);
  int store(Coupling coupling, const ParameterPoints::Values& values);

  const Ufo& ufo_;
  const ParameterPoints& points_;
  Model& model_;
  FormulaCompiler compiler_;
  std::vector<std::optional<int>> plain_;
  EqualValues factors_;
  std::map<std::pair<int, int>, int> stored_;  ///< By factor and formula.
};

}  // namespace ampforge::model
