#include <numbers>

#include "model/formula.hpp"
#include "model/running.hpp"
#include "model/tracing.hpp"
#include "toy_ufo.hpp"

namespace ampforge::model {
namespace {

/// p1.p1 = 8, p1.p2 = -1, p2.p2 = -1 and p3.p3 = 9.
Number traced_at_sample(const EventFormula& formula, double alpha_s, double width = 0) {
  const std::vector<std::array<graph::Real, 4>> momenta{{3, 1, 0, 0}, {0, 1, 0, 0}, {-3, 0, 0, 0}};
  const std::vector<graph::Complex> constants(formula.constants.begin(), formula.constants.end());
  const graph::Complex value = trace(formula, {constants, momenta, alpha_s, 0, width});
  return {value.re.literal(), value.im.literal()};
}

Number coupling_at(const Model& model, const std::string& name, double alpha_s, int term = 0) {
  const Coupling& found = coupling(model, name, term);
  return found.factor * std::pow(4 * std::numbers::pi * alpha_s, found.strong_power.value_or(0) / 2.0) *
         (found.formula == no_formula ? 1 : traced_at_sample(model.formulae[found.formula], alpha_s));
}

TEST_F(ToyUfo, TracedFunctionsEqualEvaluatedOnes) {
  std::vector<std::string> formulae{"z**1.5",
                                    "z**-2",
                                    "z**z",
                                    "2**z",
                                    "z.conjugate()",
                                    "z.imag - z.real",
                                    "max(z, 1) if z < 2 and not z == 0.5 else min(z, 0)",
                                    "complex(z, 1)/z"};
  for (const char* name : {"sqrt", "exp",  "log",  "log10", "sin",  "cos",  "tan",  "sec",  "csc", "cot",
                           "asin", "acos", "atan", "asec",  "acsc", "sinh", "cosh", "tanh", "abs", "phase"}) {
    formulae.push_back(fmt::format("cmath.{}(z)", name));
  }
  const std::vector<Number> arguments{{0.3, 0}, {-0.3, 0}, {2.5, 0}, {-2.5, 0}, {0.7, -1.2}, {-1.4, 0.2}};
  for (std::size_t i = 0; i < formulae.size(); ++i) {
    add("function_library.py", fmt::format("Function('f{}', 'z', '{}')\n", i, formulae[i]));
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      // The factor is 1 at the sample.
      const std::string name = fmt::format("v{}_{}", i, k);
      add("lorentz.py", fmt::format("{} = Lorentz('', [], 'f{}(complex({}, {})*P(-1,3)**2/9)')\n", name, i,
                                    arguments[k].real(), arguments[k].imag()));
      add_vertex(name, "1", name);
    }
  }
  const Model toy = load();
  for (std::size_t i = 0; i < formulae.size(); ++i) {
    for (std::size_t k = 0; k < arguments.size(); ++k) {
      // On the cut of asec and acsc, the side depends on the sign of a zero.
      if (formulae[i].find("asec") != std::string::npos || formulae[i].find("acsc") != std::string::npos) {
        if (std::abs(arguments[k]) < 1) continue;
      }
      const Number expected = evaluate(parse_formula(formulae[i]), {nullptr, {{"z", arguments[k]}}});
      EXPECT_LE(std::abs(coupling_at(toy, fmt::format("v{}_{}", i, k), 0.1) - expected),
                1e-13 * std::abs(expected))
          << formulae[i] << " at " << arguments[k];
    }
  }
}

TEST_F(ToyUfo, FormFactorsMoveIntoTheCouplings) {
  add("form_factors.py",
      "F = FormFactor('F', 'real', '(1 + T/M1)**-2'.replace('T', '(P(-1,1) - P(-1,2))**2'))\n");
  add("lorentz.py",
      "import form_factors as ForFac\n"
      "FF = Lorentz('FF', [], 'F*P(1003,1)*P(2003,2) + k2*Mass(3)*Metric(1003,2003)', "
      "formfactors=[ForFac.F])\n");
  add_vertex("dipole", "k1*G", "FF");
  add_vertex("twin", "G*k1", "FF");
  const Model toy = load();
  const double strong = 0.25 * std::sqrt(4 * std::numbers::pi * 0.2);
  EXPECT_NEAR(coupling_at(toy, "dipole", 0.2).real(), strong / std::pow(1.09, 2), 1e-14);
  EXPECT_EQ(coupling(toy, "dipole").strong_power, 1);
  EXPECT_EQ(vertex(toy, "dipole").terms[0].lorentz, vertex(toy, "first").terms[0].lorentz);
  EXPECT_NEAR(coupling_at(toy, "dipole", 0.2, 1).real(), strong * 0.5 * 200, 1e-12);
  EXPECT_EQ(coupling(toy, "dipole", 1).formula, no_formula);
  EXPECT_EQ(&coupling(toy, "dipole"), &coupling(toy, "twin"));
}

TEST_F(ToyUfo, ACouplingMayBeAnyFunctionOfAlphaS) {
  add_vertex("series", "k1*(1 + twice(G**2))");
  EXPECT_NEAR(coupling_at(load(), "series", 0.2).real(), 0.25 * (1 + 1.6 * std::numbers::pi), 1e-14);
}

TEST_F(ToyUfo, APropagatorIsTensorsTimesFormulae) {
  add("propagators.py", R"ufo(pole = "(P('mu', id)*P('mu', id) - Mass(id)**2 + 1j*Mass(id)*Width(id))"
Squared = Propagator(name = 'Squared', numerator = 'k1', denominator = pole + '**2')
)ufo");
  add("particles.py", "S.propagator = {0: Prop.Squared, 1: None}\n");
  const Model toy = load();
  ASSERT_EQ(toy.propagators.size(), 1);
  EXPECT_EQ(particle(toy, "t1~").propagator, 0);
  const Number value = traced_at_sample(toy.formulae[toy.propagators[0].terms.at(0).formula], 0, 2);
  EXPECT_NEAR(std::abs(value * std::pow(Number(8 - 1e4, 200), 2) - 0.25), 0, 1e-14);
}

TEST_F(ToyUfo, RunningParametersSolveTheirEquations) {
  add("parameters.py", "k3 = Parameter('k3', 'external', 'real', 0, '', 'Toy', [3])\n");
  add("running.py",
      "import parameters as P\n"
      "Running('own', [[P.k1, P.k1, P.aS]], '-2/cmath.pi')\n"
      "Running('fed', [[P.k3, P.k2, P.G]], '0.01')\n");
  add_vertex("generated", "k3");
  ParamCard card(folder());
  card.set("toy scale", "1000");
  Model toy = card.model();
  ASSERT_TRUE(has_running(toy));
  EXPECT_NEAR(coupling_at(toy, "first", 0.1).real(), 0.5, 1e-15);
  set_running(toy, 4, [](double scale) { return scale == 1000 ? 0.09 : 0; });
  // A running mass's power law, and the integral of g_s over ln mu.
  const double beta = 25.0 / 3;
  EXPECT_NEAR(coupling_at(toy, "first", 0.2).real(), 0.5 * std::pow(0.2 / 0.09, 4 / beta), 1e-14);
  const double inverse_change = (1 / std::sqrt(0.2) - 1 / std::sqrt(0.09)) / std::sqrt(4 * std::numbers::pi);
  EXPECT_NEAR(coupling_at(toy, "generated", 0.2).real(),
              0.01 * 0.5 * std::pow(4 * std::numbers::pi, 2) * inverse_change / beta, 1e-14);
  EXPECT_EQ(coupling(toy, "second").formula, no_formula);
}

TEST_F(ToyUfo, RunningThatIsNotLinearSpoilsOnlyItsOwnVertices) {
  add("running.py", "import parameters as P\nRunning('cubic', [[P.k1, P.k1, P.k1, P.k1]], '1')\n");
  const Model toy = load();
  EXPECT_THAT(vertex(toy, "first").unsupported, HasSubstr("k1 runs by a term"));
  EXPECT_EQ(vertex(toy, "second").unsupported, "");
}

}  // namespace
}  // namespace ampforge::model
