#include "generator/expression_functions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "kinematics/observables.hpp"

namespace ampforge::generator::expression {
namespace {

using graph::Real;
using kinematics::FourVector;
using Arguments = std::span<const Value>;

FourVector total(const Particles& particles) {
  return std::accumulate(particles.begin(), particles.end(), FourVector{});
}

Real transverse_momentum(const FourVector& p) { return sqrt(pt_squared(p)); }
Real transverse_mass(const FourVector& p) { return sqrt(pt_squared(p) + max(mass_squared(p), 0)); }

Real sum_over(const Particles& particles, Real (*term)(const FourVector&)) {
  Real sum;
  for (const FourVector& p : particles) sum += term(p);
  return sum;
}

Real least_distance(const Particles& first, const Particles& second) {
  constexpr double far = 1e6;
  Real least = far;
  for (const FourVector& a : first) {
    for (const FourVector& b : second) {
      // A particle that is in both lists is no pair with itself.
      const Real distance = delta_r_squared(a, b);
      least = min(select(distance > 1e-20, distance, far), least);
    }
  }
  return sqrt(least);
}

/// What has no direction fails every comparison of directions.
Real if_present(const Particles& first, const Particles& second, const Real& value) {
  return first.empty() || second.empty() ? NAN : value;
}

struct Function {
  std::string_view name;
  std::variant<Real (*)(const Real&), Real (*)(const Real&, const Real&), Real (*)(const Particles&),
               Real (*)(const Particles&, const Particles&)>
      body;
};

using List = const Particles&;

constexpr Function functions[] = {
    {"abs", +[](const Real& x) { return abs(x); }},
    {"sqrt", +[](const Real& x) { return sqrt(x); }},
    {"exp", +[](const Real& x) { return exp(x); }},
    {"log", +[](const Real& x) { return log(x); }},
    {"sin", +[](const Real& x) { return sin(x); }},
    {"cos", +[](const Real& x) { return cos(x); }},
    {"min", +[](const Real& x, const Real& y) { return min(x, y); }},
    {"max", +[](const Real& x, const Real& y) { return max(x, y); }},
    {"count", +[](List a) { return Real{static_cast<double>(a.size())}; }},
    {"ht", +[](List a) { return sum_over(a, transverse_momentum); }},
    {"sum_mt", +[](List a) { return sum_over(a, transverse_mass); }},
    {"pt", +[](List a) { return transverse_momentum(total(a)); }},
    {"mt", +[](List a) { return transverse_mass(total(a)); }},
    {"m", +[](List a) { return sqrt(max(mass_squared(total(a)), 0)); }},
    {"e", +[](List a) { return total(a).e; }},
    {"px", +[](List a) { return total(a).x; }},
    {"py", +[](List a) { return total(a).y; }},
    {"pz", +[](List a) { return total(a).z; }},
    {"y", +[](List a) { return if_present(a, a, rapidity(total(a))); }},
    {"eta", +[](List a) { return if_present(a, a, pseudorapidity(total(a))); }},
    {"phi", +[](List a) { return if_present(a, a, atan2(total(a).y, total(a).x)); }},
    {"dphi", +[](List a, List b) { return if_present(a, b, delta_phi(total(a), total(b))); }},
    {"dy", +[](List a, List b) { return if_present(a, b, abs(rapidity(total(a)) - rapidity(total(b)))); }},
    {"dr", +[](List a, List b) { return if_present(a, b, sqrt(delta_r_squared(total(a), total(b)))); }},
    {"min_dr", least_distance},
};

template <class Type>
const Type& as(const Value& value, std::string_view user, std::string_view wanted) {
  constexpr std::array<std::string_view, 3> types{"a number", "a condition", "particles"};
  if (!std::holds_alternative<Type>(value))
    throw InputError("{} needs {}, not {}", user, wanted, types.at(value.index()));
  return std::get<Type>(value);
}

template <class Type, class... More>
Real apply(Real (*body)(const Type&, const More&...), std::string_view name, Arguments arguments) {
  constexpr std::size_t count = 1 + sizeof...(More);
  if (arguments.size() != count)
    throw InputError("{} takes {} argument{}, not {}", name, count, count == 1 ? "" : "s", arguments.size());
  const auto argument = [&](std::size_t i) -> const Type& {
    return as<Type>(arguments[i], name, std::is_same_v<Type, Real> ? "a number" : "particles");
  };
  if constexpr (count == 1) {
    return body(argument(0));
  } else {
    return body(argument(0), argument(1));
  }
}

}  // namespace

Real as_number(const Value& value, std::string_view user) { return as<Real>(value, user, "a number"); }

graph::Mask as_truth(const Value& value, std::string_view user) {
  return as<graph::Mask>(value, user, "a condition such as pt(j[1]) > 50");
}

const Particles& as_particles(const Value& value, std::string_view user) {
  return as<Particles>(value, user, "particles");
}

Particles ranked(const Particles& particles, int rank) {
  if (std::abs(rank) > std::ssize(particles)) return {};
  Particles sorted;
  for (FourVector next : particles) {
    for (FourVector& held : sorted) {
      const graph::Mask swap = pt_squared(held) < pt_squared(next);
      const FourVector harder = select(swap, next, held);
      next = select(swap, held, next);
      held = harder;
    }
    sorted.push_back(next);
  }
  return {sorted[rank > 0 ? rank - 1 : std::ssize(sorted) + rank]};
}

Real power(const Real& base, const Real& exponent) {
  constexpr double most = 64;
  const double whole = exponent.is_literal() ? exponent.literal() : NAN;
  return whole == std::floor(whole) && std::abs(whole) <= most ? integer_power(base, static_cast<int>(whole))
                                                               : pow(base, exponent);
}

std::vector<std::string> function_names() {
  std::vector<std::string> names;
  for (const Function& function : functions) names.emplace_back(function.name);
  return names;
}

Real call(std::string_view name, Arguments arguments) {
  const Function* function = std::ranges::find(functions, name, &Function::name);
  AMPFORGE_EXPECT(function != std::end(functions));
  return std::visit([&](auto body) { return apply(body, name, arguments); }, function->body);
}

}  // namespace ampforge::generator::expression
