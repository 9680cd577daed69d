#include "model/running.hpp"

#include <algorithm>
#include <numbers>

#include "model/expression.hpp"
#include "model/formula_steps.hpp"
#include "model/running_series.hpp"

namespace ampforge::model {
namespace {

/// Q [GeV] of a block that names none.
constexpr double default_running_scale = 91.188;

/// x and y stay below this while alpha_s changes tenfold.
constexpr double largest_step = 0.17;
constexpr int max_series_degree = 100;

using PointValues = ParameterPoints::Values;
using Column = std::map<int, PointValues>;  ///< By parameter.

struct MixingTerm {
  int row, column;
  bool with_x;
  PointValues value;
};

double largest(const Column& column) {
  double size = 0;
  for (const auto& entry : column) {
    for (const Number value : entry.second) size = std::max(size, std::abs(value));
  }
  return size;
}

MixingTerm mixing_term(const Ufo& ufo, const UfoRunning& term, const ParameterPoints& points) {
  int strong_power = 0;
  std::vector<int> others;
  for (const int index : term.parameters) {
    const std::string& name = ufo.parameters[index].name;
    strong_power += name == "aS" ? 2 : name == "G" ? 1 : 0;
    if (name != "aS" && name != "G") others.push_back(index);
  }
  if (others.size() != 2 || strong_power < 1 || strong_power > 2 || others[0] != term.parameters[0]) {
    throw InputError("{} runs by a term that is not one parameter times aS or G",
                     ufo.parameters[term.parameters[0]].name);
  }
  // As in MadGraph, G twice stands for aS.
  const double factor = std::pow(4 * std::numbers::pi, 3 - strong_power);
  return {others[0], others[1], strong_power == 1,
          points.values(product_of({literal(factor), parse_formula(term.formula)}))};
}

/// The terms that act on `parameter`, directly or not. `start` gets all their parameters at Q.
std::vector<MixingTerm> mixing_terms(const Ufo& ufo, const ParameterPoints& points, int parameter,
                                     Column& start) {
  std::vector<MixingTerm> terms;
  for (std::vector<int> open{parameter}; !open.empty();) {
    const int row = open.back();
    open.pop_back();
    if (start.contains(row)) continue;
    start[row] = points.values(variable(ufo.parameters[row].name));
    for (const UfoRunning& term : ufo.running) {
      if (term.parameters[0] == row)
        open.push_back(terms.emplace_back(mixing_term(ufo, term, points)).column);
    }
  }
  return terms;
}

double common_scale(const std::vector<Input>& inputs, const Column& start) {
  std::map<double, std::string> blocks;
  for (const Input& input : inputs) {
    if (start.contains(input.parameter))
      blocks[input.scale > 0 ? input.scale : default_running_scale] = input.key.block;
  }
  if (blocks.size() > 1) {
    throw InputError("the blocks {} and {} mix in running, so give them the same Q", blocks.begin()->second,
                     blocks.rbegin()->second);
  }
  return blocks.empty() ? default_running_scale : blocks.begin()->first;
}

}  // namespace

RunningSeries running_series(const Ufo& ufo, const std::vector<Input>& inputs, const ParameterPoints& points,
                             int parameter) {
  Column start;
  const std::vector<MixingTerm> terms = mixing_terms(ufo, points, parameter, start);
  RunningSeries series{common_scale(inputs, start), {}};
  std::map<int, Column> same_degree{{0, start}};  // By the power of x.
  for (int degree = 0; !same_degree.empty(); ++degree) {
    if (degree > max_series_degree) throw InputError("{} runs too fast", ufo.parameters[parameter].name);
    std::map<int, Column> next;
    for (auto& [power, column] : same_degree) {
      if (largest(column) * std::pow(largest_step, degree) <= 1e-16 * largest(start)) continue;
      series.coefficients.resize(std::max<std::size_t>(series.coefficients.size(), power + 1));
      series.coefficients[power].resize(degree - power + 1);
      series.coefficients[power].back() = column[parameter];
      for (const MixingTerm& term : terms) {
        PointValues& sum = next[power + (term.with_x ? 1 : 0)][term.row];
        for (std::size_t point = 0; point < sum.size(); ++point) {
          sum[point] += term.value[point] * column[term.column][point] / (degree + 1.0);
        }
      }
    }
    same_degree = std::move(next);
  }
  return series;
}

bool has_running(const Model& model) {
  return std::ranges::any_of(model.formulae, [](const EventFormula& formula) {
    return std::ranges::count(*formula.steps, reference_alpha_s, &FormulaStep::name) != 0;
  });
}

void set_running(Model& model, int flavours, const std::function<double(double)>& alpha_s) {
  for (EventFormula& formula : model.formulae) {
    for (const FormulaStep& step : *formula.steps) {
      if (step.name == reference_alpha_s) formula.constants[step.operands[0]] = alpha_s(step.number.real());
      if (step.name == beta_coefficient) formula.constants[step.operands[0]] = beta_zero(flavours);
    }
  }
}

}  // namespace ampforge::model
