#include "model/tracing.hpp"

#include <map>
#include <numbers>

#include "core/error.hpp"
#include "model/formula_steps.hpp"

namespace ampforge::model {
namespace {

using graph::Complex;
using graph::Mask;
using graph::Real;
using Z = const Complex&;

Real modulus(Z z) { return z.im.is_zero() ? abs(z.re) : sqrt(norm(z)); }

/// Negative reals lie above the cut, whatever the sign of their zero.
Real phase(Z z) {
  return select(equal(z.im, 0), select(z.re < 0, std::numbers::pi, Real(0)), atan2(z.im, z.re));
}

Complex root(Z z) {
  if (z.im.is_zero()) return {sqrt(max(z.re, 0)), sqrt(max(-z.re, 0))};
  const Real large = sqrt((modulus(z) + abs(z.re)) / 2);
  const Real small = select(large > 0, abs(z.im) / (2 * large), Real(0));
  const Real im = select(z.re < 0, large, small);
  return {select(z.re < 0, small, large), select(z.im < 0, -im, im)};
}

Complex exponential(Z z) { return Complex{cos(z.im), sin(z.im)} * exp(z.re); }
Complex logarithm(Z z) { return {log(modulus(z)), phase(z)}; }
Real real_cosh(const Real& x) { return (exp(x) + exp(-x)) / 2; }
Real real_sinh(const Real& x) { return (exp(x) - exp(-x)) / 2; }
Complex sine(Z z) { return {sin(z.re) * real_cosh(z.im), cos(z.re) * real_sinh(z.im)}; }
Complex cosine(Z z) { return {cos(z.re) * real_cosh(z.im), -sin(z.re) * real_sinh(z.im)}; }

/// Kahan's forms ("Branch cuts for complex elementary functions", 1987), which are right on the cuts.
Complex arcsine(Z z) {
  const Complex below = root(1 - z);
  const Complex above = root(1 + z);
  // Real z > 1 lies above the cut, so 1 - z lies below it.
  const Complex minus = select(equal(z.im, 0), conj(below), below);
  const Real x = (conj(minus) * above).im;
  const Real size = log(abs(x) + sqrt(square(x) + 1));
  return {atan2(z.re, (minus * above).re), select(x < 0, -size, size)};
}

Complex arccosine(Z z) { return std::numbers::pi / 2 - arcsine(z); }

Complex arctangent(Z z) {
  if (z.im.is_zero()) return atan2(z.re, 1);
  return times_i(logarithm(1 - times_i(z)) - logarithm(1 + times_i(z))) * 0.5;
}

Complex tanh_of(Z z) {
  const Mask is_negative = z.re < 0;
  const Complex decay = exponential(-2 * select(is_negative, -z, z));
  const Complex value = (1 - decay) / (1 + decay);
  return select(is_negative, -value, value);
}

Mask is_true(Z z) { return !(equal(z.re, 0) & equal(z.im, 0)); }
Complex truth(const Mask& mask) { return select(mask, Real(1), Real(0)); }

Complex raised(Z base, Z exponent) {
  const double twice = exponent.re.is_literal() && exponent.im.is_zero() ? 2 * exponent.re.literal() : 0.5;
  if (twice != std::round(twice) || std::abs(twice) > 128) {
    return select(is_true(base), exponential(exponent * logarithm(base)), Complex());
  }
  const int halves = std::abs(static_cast<int>(twice));
  Complex result = halves % 2 == 0 ? Complex(1) : root(base);
  for (int i = 0; i < halves / 2; ++i) result *= base;
  return twice < 0 ? inverse(result) : result;
}

const std::map<std::string, Complex (*)(Z)>& traced_unary() {
  static const std::map<std::string, Complex (*)(Z)> table{
      {"-", [](Z z) { return -z; }},
      {"not", [](Z z) { return truth(!is_true(z)); }},
      {"sqrt", root},
      {"exp", exponential},
      {"log", logarithm},
      {"log10", [](Z z) { return logarithm(z) * std::numbers::log10e; }},
      {"sin", sine},
      {"cos", cosine},
      {"tan", [](Z z) { return sine(z) / cosine(z); }},
      {"sec", [](Z z) { return inverse(cosine(z)); }},
      {"csc", [](Z z) { return inverse(sine(z)); }},
      {"cot", [](Z z) { return cosine(z) / sine(z); }},
      {"asin", arcsine},
      {"acos", arccosine},
      {"atan", arctangent},
      {"asec", [](Z z) { return arccosine(inverse(z)); }},
      {"acsc", [](Z z) { return arcsine(inverse(z)); }},
      {"sinh", [](Z z) { return (exponential(z) - exponential(-z)) * 0.5; }},
      {"cosh", [](Z z) { return (exponential(z) + exponential(-z)) * 0.5; }},
      {"tanh", tanh_of},
      {"abs", [](Z z) { return Complex(modulus(z)); }},
      {"phase", [](Z z) { return Complex(phase(z)); }},
      {"re", [](Z z) { return Complex(z.re); }},
      {"im", [](Z z) { return Complex(z.im); }},
      {"complexconjugate", [](Z z) { return conj(z); }},
      {"complex", [](Z z) { return z; }},
      {"float", [](Z z) { return z; }},
  };
  return table;
}

const std::map<std::string, Complex (*)(Z, Z)>& traced_binary() {
  static const std::map<std::string, Complex (*)(Z, Z)> table{
      {"+", [](Z a, Z b) { return a + b; }},
      {"-", [](Z a, Z b) { return a - b; }},
      {"*", [](Z a, Z b) { return a * b; }},
      {"/", [](Z a, Z b) { return a / b; }},
      {"pow", raised},
      {"complex", [](Z a, Z b) { return a + times_i(b); }},
      {"atan2", [](Z a, Z b) { return Complex(atan2(a.re, b.re)); }},
      {"min", [](Z a, Z b) { return select(b.re < a.re, b, a); }},
      {"max", [](Z a, Z b) { return select(b.re > a.re, b, a); }},
      {"<", [](Z a, Z b) { return truth(a.re < b.re); }},
      {"<=", [](Z a, Z b) { return truth(a.re <= b.re); }},
      {">", [](Z a, Z b) { return truth(a.re > b.re); }},
      {">=", [](Z a, Z b) { return truth(a.re >= b.re); }},
      {"==", [](Z a, Z b) { return truth(!is_true(a - b)); }},
      {"!=", [](Z a, Z b) { return truth(is_true(a - b)); }},
      {"and", [](Z a, Z b) { return truth(is_true(a) & is_true(b)); }},
      {"or", [](Z a, Z b) { return truth(is_true(a) | is_true(b)); }},
  };
  return table;
}

Complex traced_step(const FormulaStep& step, std::span<const Complex> earlier, const FormulaInputs& inputs) {
  const auto [first, second, third] = step.operands;
  switch (step.kind) {
    case FormulaStep::Kind::literal: return step.number;
    case FormulaStep::Kind::constant: return inputs.constants[first];
    case FormulaStep::Kind::alpha_s: return inputs.alpha_s;
    case FormulaStep::Kind::scale: return inputs.scale;
    case FormulaStep::Kind::width: return inputs.width;
    case FormulaStep::Kind::dot: {
      AMPFORGE_EXPECT(std::max(first, second) < std::ssize(inputs.momenta));
      const std::array<Real, 4>& p = inputs.momenta[first];
      const std::array<Real, 4>& q = inputs.momenta[second];
      return p[0] * q[0] - p[1] * q[1] - p[2] * q[2] - p[3] * q[3];
    }
    case FormulaStep::Kind::function: break;
  }
  if (second < 0) return traced_unary().at(step.name)(earlier[first]);
  if (third < 0) return traced_binary().at(step.name)(earlier[first], earlier[second]);
  return select(is_true(earlier[second]), earlier[first], earlier[third]);
}

}  // namespace

bool is_traceable(const std::string& name, std::size_t operands) {
  return operands == 1   ? traced_unary().contains(name)
         : operands == 2 ? traced_binary().contains(name)
                         : name == "if";
}

Complex trace(const EventFormula& formula, const FormulaInputs& inputs) {
  AMPFORGE_EXPECT(inputs.constants.size() == formula.constants.size());
  std::vector<Complex> values;
  for (const FormulaStep& step : *formula.steps) values.push_back(traced_step(step, values, inputs));
  return values.back();
}

}  // namespace ampforge::model
