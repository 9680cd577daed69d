#include "generator/expression.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <climits>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "generator/expression_functions.hpp"
#include "kinematics/observables.hpp"

namespace ampforge::generator {
namespace {

using expression::as_number;
using expression::as_truth;
using expression::Particles;
using expression::Value;
using graph::Mask;
using graph::Real;

const std::map<std::string, unsigned Kinds::*, std::less<>>& named_lists() {
  static const std::map<std::string, unsigned Kinds::*, std::less<>> lists{
      {"all", &Kinds::all},   {"j", &Kinds::jets},    {"b", &Kinds::b_quarks},
      {"a", &Kinds::photons}, {"l", &Kinds::leptons}, {"nu", &Kinds::neutrinos}};
  return lists;
}

/// Evaluates as it reads. Each method reads one level of precedence.
class ExpressionReader {
 public:
  /// Gives the particles of a named list, or else those with some PDG codes.
  using Lookup = std::function<Particles(std::string_view name, const std::set<int>& codes)>;

  ExpressionReader(std::string_view text, Lookup lookup) : rest_(text), lookup_(std::move(lookup)) {}

  Value whole() {
    Value value = alternatives();
    if (!trim(rest_).empty()) fail("an operator");
    return value;
  }

  [[nodiscard]] bool is_oriented() const { return oriented_; }

 private:
  static bool is_letter(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

  [[noreturn]] void fail(std::string_view wanted) const {
    if (trim(rest_).empty()) throw InputError("it ends where {} should follow", wanted);
    throw InputError("{} should stand at '{:.20}'", wanted, trim(rest_));
  }

  bool accept(std::string_view token) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(token)) return false;
    if (is_letter(token.back()) && rest_.size() > token.size() && is_letter(rest_[token.size()]))
      return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(fmt::format("'{}'", token));
  }

  Value alternatives() {
    Value value = conjunction();
    while (accept("or") || accept("||")) value = as_truth(value, "or") | as_truth(conjunction(), "or");
    return value;
  }

  Value conjunction() {
    Value value = negation();
    while (accept("and") || accept("&&")) value = as_truth(value, "and") & as_truth(negation(), "and");
    return value;
  }

  Value negation() {
    int count = 0;
    while (accept("not")) ++count;
    Value value = comparison();
    for (; count > 0; --count) value = !as_truth(value, "not");
    return value;
  }

  /// Comparisons chain: 60 < m(l) < 120.
  Value comparison() {
    using Relation = Mask (*)(const Real&, const Real&);
    static const std::array<std::pair<std::string_view, Relation>, 6> relations{
        {{"<=", [](const Real& a, const Real& b) { return a <= b; }},
         {">=", [](const Real& a, const Real& b) { return a >= b; }},
         {"<", [](const Real& a, const Real& b) { return a < b; }},
         {">", [](const Real& a, const Real& b) { return a > b; }},
         {"==", [](const Real& a, const Real& b) { return equal(a, b); }},
         {"!=", [](const Real& a, const Real& b) { return (a < b) | (a > b); }}}};
    Value left = sum();
    for (std::optional<Mask> all;;) {
      const auto* relation =
          std::ranges::find_if(relations, [&](const auto& entry) { return accept(entry.first); });
      if (relation == relations.end()) return all ? *all : left;
      Value right = sum();
      all = all.value_or(true) &
            relation->second(as_number(left, relation->first), as_number(right, relation->first));
      left = std::move(right);
    }
  }

  Value sum() {
    for (Value value = product();;) {
      if (accept("-")) {
        value = as_number(value, "-") - as_number(product(), "-");
      } else if (!accept("+")) {
        return value;
      } else if (auto* particles = std::get_if<Particles>(&value)) {
        const Value more = product();
        std::ranges::copy(expression::as_particles(more, "+"), std::back_inserter(*particles));
      } else {
        value = as_number(value, "+") + as_number(product(), "+");
      }
    }
  }

  Value product() {
    for (Value value = factor();;) {
      if (accept("*")) {
        value = as_number(value, "*") * as_number(factor(), "*");
      } else if (accept("/")) {
        value = as_number(value, "/") / as_number(factor(), "/");
      } else {
        return value;
      }
    }
  }

  Value factor() {
    constexpr int deepest = 100;
    if (++depth_ > deepest) throw InputError("it nests more than {} deep", deepest);
    Value value;
    if (accept("-")) {
      value = -as_number(factor(), "-");
    } else {
      value = indexed();
      if (accept("^") || accept("**"))
        value = expression::power(as_number(value, "^"), as_number(factor(), "^"));
    }
    --depth_;
    return value;
  }

  Value indexed() {
    Value value = atom();
    while (accept("[")) {
      const int rank = whole_number();
      if (rank == 0) throw InputError("particles count from 1, the hardest, or from -1, the softest");
      value = expression::ranked(expression::as_particles(value, "[ ]"), rank);
      expect("]");
    }
    return value;
  }

  int whole_number() {
    rest_ = trim(rest_);
    int number = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), number);
    if (error != std::errc{} || number == INT_MIN) fail("a whole number");
    rest_ = {end, rest_.end()};
    return number;
  }

  Value number() {
    std::size_t size = std::min(rest_.find_first_not_of("0123456789."), rest_.size());
    // The exponent may be Fortran's.
    const std::size_t digits = std::min(rest_.find_first_not_of("+-", size + 1), rest_.size());
    if (digits < rest_.size() && (rest_[size] == 'e' || rest_[size] == 'd') &&
        std::isdigit(rest_[digits]) != 0)
      size = std::min(rest_.find_first_not_of("0123456789", digits), rest_.size());
    const std::optional<double> value = parse_number(rest_.substr(0, size));
    if (!value) fail("a number, a name or '('");
    rest_.remove_prefix(size);
    return Real{*value};
  }

  Value atom() {
    if (accept("(")) {
      Value value = alternatives();
      expect(")");
      return value;
    }
    if (rest_.empty() || std::isalpha(static_cast<unsigned char>(rest_[0])) == 0) return number();
    const std::string_view name(rest_.begin(), std::ranges::find_if_not(rest_, is_letter));
    rest_.remove_prefix(name.size());
    if (named_lists().contains(name)) return lookup_(name, {});
    if (name == "pi") return Real{std::numbers::pi};
    std::vector<std::string> known = expression::function_names();
    known.emplace_back("pdg");
    if (std::ranges::find(known, name) == known.end()) {
      throw InputError("'{}' is unknown{}; particles are j, b, l, a, nu, all and pdg(CODE)", name,
                       suggestion(name, known));
    }
    expect("(");
    std::set<int> codes;
    std::vector<Value> arguments;
    for (bool more = true; more; more = accept(",")) {
      if (name == "pdg") {
        codes.insert(whole_number());
      } else {
        arguments.push_back(alternatives());
      }
    }
    expect(")");
    oriented_ = oriented_ || name == "y" || name == "eta" || name == "phi" || name == "py" || name == "pz";
    return name == "pdg" ? Value{lookup_(name, codes)} : expression::call(name, arguments);
  }

  std::string_view rest_;
  Lookup lookup_;
  int depth_ = 0;
  bool oriented_ = false;
};

Value value_of(std::string_view text, std::span<const std::vector<unsigned>> lists,
               std::span<const kinematics::FourVector> momenta) {
  auto next = lists.begin();
  return ExpressionReader(text,
                          [&](std::string_view, const std::set<int>&) {
                            Particles particles;
                            for (const unsigned parts : *next++) particles.push_back(summed(momenta, parts));
                            return particles;
                          })
      .whole();
}

}  // namespace

Expression::Expression(std::string_view text, Kind kind, int maxjetflavor,
                       const std::vector<FinalParticle>& particles,
                       const std::vector<DecayedParticle>& decayed)
    : text_(lowercase(text)) {
  constexpr std::size_t longest = 10'000;
  if (text_.size() > longest) throw InputError("it has more than {} characters", longest);
  const Kinds kinds(particles, maxjetflavor);
  ExpressionReader reader(text_, [&](std::string_view name, const std::set<int>& codes) {
    std::vector<unsigned>& list = lists_.emplace_back();
    const unsigned named = codes.empty() ? kinds.*named_lists().find(name)->second : 0;
    for (unsigned i = 0; i < particles.size(); ++i) {
      if ((named >> i & 1U) != 0 || codes.contains(particles[i].pdg)) list.push_back(1U << i);
    }
    for (const DecayedParticle& particle : decayed) {
      if (codes.contains(particle.pdg)) list.push_back(particle.products);
    }
    return Particles{};
  });
  const Value value = reader.whole();
  if (kind == Kind::number) {
    static_cast<void>(as_number(value, "a scale"));
  } else {
    static_cast<void>(as_truth(value, "a cut"));
  }
  oriented_ = reader.is_oriented();
}

Real Expression::number(std::span<const kinematics::FourVector> momenta) const {
  return std::get<Real>(value_of(text_, lists_, momenta));
}

Mask Expression::truth(std::span<const kinematics::FourVector> momenta) const {
  return std::get<Mask>(value_of(text_, lists_, momenta));
}

}  // namespace ampforge::generator
