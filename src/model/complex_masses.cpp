#include <algorithm>
#include <numbers>

#include "model/ufo.hpp"

namespace ampforge::model {
namespace {

using Renaming = std::map<std::string, std::string, std::less<>>;

/// A formula that is no Python stays as it is, and is refused where it is needed.
std::string renamed(std::string formula, const Renaming& names) {
  std::ranges::replace_if(
      formula, [](char c) { return c == '\\' || c == '\n' || c == '\r'; }, ' ');
  std::string result;
  try {
    for (const Token& token : tokenize(formula)) {
      if (token.kind == TokenKind::string) return formula;
      const auto found = token.kind == TokenKind::name ? names.find(token.text) : names.end();
      result.append(found == names.end() ? token.text : found->second).push_back(' ');
    }
  } catch (const SyntaxError&) {
    return formula;
  }
  return result;
}

class ComplexMasses {
 public:
  ComplexMasses(Ufo& ufo, const Scope& values) : ufo_(ufo), values_(values) {}

  void apply() && {
    for (const Particle& particle : ufo_.particles) {
      is_real_[particle.mass] = is_real_[particle.width] = true;
      if (particle.pdg == 24 && value(particle.width) != 0)
        make_w_mass_an_input(ufo_.parameters[particle.mass]);
    }
    for (const Particle& particle : ufo_.particles) add_complex_mass(particle);
    for (UfoParameter& parameter : ufo_.parameters) tie_yukawa_to_mass(parameter);
    for (std::size_t index = 0; UfoParameter & parameter : ufo_.parameters) {
      if (is_real_[index++] || parameter.key) continue;
      parameter.formula = renamed(parameter.formula, names_);
      parameter.is_real = false;
    }
    for (UfoCoupling& coupling : ufo_.couplings) coupling.formula = renamed(coupling.formula, names_);
    for (const std::size_t index : derived_) added_[index].formula = renamed(added_[index].formula, names_);
    ufo_.parameters.insert(ufo_.parameters.end(), added_.begin(), added_.end());
  }

 private:
  [[nodiscard]] double value(const std::string& name) const {
    const auto found = values_.values.find(name);
    return found == values_.values.end() ? 0 : found->second.real();
  }
  [[nodiscard]] double value(int parameter) const { return value(ufo_.parameters[parameter].name); }

  static void derive_as(UfoParameter& parameter, std::string formula) {
    parameter.key.reset();
    parameter.formula = std::move(formula);
  }

  /// Where MW follows from aEW, Gf and MZ as in the Standard Model, Gf follows from the others instead.
  void make_w_mass_an_input(UfoParameter& mass) {
    const auto fermi = std::ranges::find(ufo_.parameters, "Gf", &UfoParameter::name);
    if (mass.key || fermi == ufo_.parameters.end() || !fermi->key) return;
    const double w = value(mass.name);
    const double z = value("MZ");
    const double implied =
        std::numbers::pi * value("aEW") / (std::numbers::sqrt2 * w * w * (1 - w * w / (z * z)));
    if (!(std::abs(implied / value("Gf") - 1) < 1e-10)) return;
    mass = {.name = mass.name, .key = CardKey{"mass", {24}}, .default_value = w};
    derive_as(*fermi, fmt::format("cmath.pi*aEW/(cmath.sqrt(2)*{0}**2*(1 - {0}**2/MZ**2))", mass.name));
  }

  void add_complex_mass(const Particle& particle) {
    UfoParameter& mass = ufo_.parameters[particle.mass];
    UfoParameter& width = ufo_.parameters[particle.width];
    if (names_.contains(mass.name) || mass.name == "ZERO" || width.name == "ZERO") return;
    const std::string name = complex_mass_name(mass.name);
    if (mass.key) {
      // sqrt(M^2 - i M Gamma), with the sign of a Majorana mass kept.
      added_.push_back(
          {.name = name,
           .formula = fmt::format("{0}*cmath.sqrt(1 - 1j*abs({1}/{0})) if {0} else 0", mass.name, width.name),
           .is_real = false});
    } else if (value(particle.width) != 0 && value(particle.mass) != 0) {
      // A derived mass is complex through its inputs, which settles the width too.
      derived_.push_back(added_.size());
      added_.push_back({.name = name, .formula = mass.formula, .is_real = false});
      mass.formula = fmt::format("cmath.sqrt(({}**2).real)", name);
      derive_as(width, fmt::format("-({}**2).imag/{}", name, mass.name));
    } else {
      return;
    }
    names_[mass.name] = name;
  }

  void tie_yukawa_to_mass(UfoParameter& parameter) {
    if (!parameter.key || parameter.key->block != "yukawa" || parameter.key->code.size() != 1) return;
    const auto particle = std::ranges::find(ufo_.particles, parameter.key->code[0], &Particle::pdg);
    if (particle != ufo_.particles.end()) derive_as(parameter, ufo_.parameters[particle->mass].name);
  }

  Ufo& ufo_;
  const Scope& values_;
  std::vector<bool> is_real_ = std::vector<bool>(ufo_.parameters.size());
  std::vector<UfoParameter> added_;
  std::vector<std::size_t> derived_;  ///< Those of `added_` that hold a formula of the model's.
  Renaming names_;
};

}  // namespace

void use_complex_masses(Ufo& ufo, const Scope& values) { ComplexMasses(ufo, values).apply(); }

}  // namespace ampforge::model
