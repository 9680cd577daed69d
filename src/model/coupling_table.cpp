#include "model/coupling_table.hpp"

#include "model/expression.hpp"
#include "model/tracing.hpp"

namespace ampforge::model {
namespace {

/// Whether a formula without momenta is zero both at the card's aS and away from it.
bool vanishes(const EventFormula& formula, double alpha_s) {
  const std::vector<graph::Complex> constants(formula.constants.begin(), formula.constants.end());
  const auto is_zero = [&](double shift) {
    return trace(formula, {constants, {}, shift * alpha_s, 100 * shift}).is_zero();
  };
  return !formula.reads_momenta && is_zero(1) && is_zero(0.77);
}

}  // namespace

int CouplingTable::index(int ufo_coupling) {
  std::optional<int>& known = plain_[ufo_coupling];
  if (!known) known = index(ufo_coupling, {});
  return *known;
}

int CouplingTable::index(int ufo_coupling, const std::vector<Expression>& scalars) {
  const UfoCoupling& source = ufo_.couplings[ufo_coupling];
  std::vector<Expression> fixed;
  fixed.push_back(parse_formula(source.formula));
  std::vector<Expression> form_factors;
  for (const Expression& scalar : scalars)
    (compiler_.dependence(scalar).momenta ? form_factors : fixed).push_back(scalar);
  return add(source.name, product_of(std::move(fixed)), form_factors);
}

int CouplingTable::add(const std::string& name, const Expression& fixed,
                       const std::vector<Expression>& form_factors) {
  const ParameterPoints::Values values = points_.values(fixed);
  const int zero = values[ParameterPoints::restriction] == 0.0 ? zero_by_restriction : zero_by_card;
  const bool runs = !ufo_.running.empty() && compiler_.dependence(fixed).running;
  if (!runs && values[ParameterPoints::card] == 0.0 && values[ParameterPoints::card_unit_strong] == 0.0)
    return zero;

  Coupling coupling = points_.coupling(name, values);
  const bool is_power = coupling.strong_power && !runs;
  if (is_power && form_factors.empty()) return store(std::move(coupling), values);
  const Expression form_factor = product_of(form_factors);
  if (is_power && compiler_.dependence(form_factor) == FormulaCompiler::Dependence{.momenta = true}) {
    coupling.is_number = false;
    coupling.formula = compiler_.compile(form_factor);
    return store(std::move(coupling), values);
  }
  const int whole = compiler_.compile(product_of({fixed, form_factor}));
  if (vanishes(model_.formulae[whole], model_.alpha_s)) return zero;
  return store({name, 1, std::nullopt, false, whole}, {});
}

int CouplingTable::store(Coupling coupling, const ParameterPoints::Values& values) {
  const auto [known, is_new] =
      stored_.try_emplace({factors_.intern(values), coupling.formula}, model_.couplings.size());
  if (is_new) model_.couplings.push_back(std::move(coupling));
  return known->second;
}

}  // namespace ampforge::model
