#include "model/model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "model/coupling_table.hpp"
#include "model/expression.hpp"
#include "model/tensor.hpp"

namespace ampforge::model {
namespace {

/// Spin-2 legs have two indices, written 1000 + leg and 2000 + leg.
void check_legs(const TensorSum& sum, std::size_t legs) {
  for (const TensorProduct& product : sum) {
    for (const TensorFactor& factor : product.factors) {
      for (const int index : factor.indices) {
        if (index < 0 || (index % 1000 != 0 && static_cast<std::size_t>(index % 1000) <= legs)) continue;
        throw InputError("the vertex has no leg {}", index);
      }
    }
  }
}

/// Stores equal structures once.
class StructureTable {
 public:
  explicit StructureTable(std::vector<TensorSum>& structures) : structures_(structures) {}

  int index(TensorSum sum) {
    const auto [entry, is_new] = by_sum_.try_emplace(to_string(sum), static_cast<int>(structures_.size()));
    if (is_new) structures_.push_back(std::move(sum));
    return entry->second;
  }

 private:
  std::vector<TensorSum>& structures_;
  std::unordered_map<std::string, int> by_sum_;
};

Expression with_form_factors(const UfoLorentz& lorentz) {
  Expression structure = parse_formula(lorentz.structure);
  for (const auto& form_factor : lorentz.form_factors) {
    const Expression formula = parse_formula(form_factor.second);
    structure = rewritten(structure, [&](const Expression& node) {
      const bool is_use = node.kind == Expression::Kind::name && node.text == form_factor.first;
      return is_use ? std::optional(formula) : std::nullopt;
    });
  }
  return structure;
}

/// In a propagator, `id` is the particle.
Expression with_numbered_leg(const Expression& part) {
  return rewritten(part, [](const Expression& node) {
    return node.kind == Expression::Kind::name && node.text == "id" ? std::optional(literal(1))
                                                                    : std::nullopt;
  });
}

class ModelBuilder {
 public:
  ModelBuilder(const RestrictedModel& source, const std::vector<Input>& inputs)
      : ufo_(source.ufo),
        is_restricted_(source.choice.restriction != "full"),
        points_(ufo_, inputs),
        model_{source.name},
        couplings_(ufo_, inputs, points_, model_) {
    model_.complex_mass_scheme = source.options.complex_mass_scheme;
  }

  Model build() && {
    model_.orders = ufo_.orders;
    add_parameters();
    for (Particle particle : ufo_.particles) {
      particle.mass = mass_or_width(particle.mass);
      particle.width = mass_or_width(particle.width);
      if (particle.propagator != standard_propagator) add_propagator(particle);
      model_.particles.push_back(std::move(particle));
    }
    for (const UfoVertex& vertex : ufo_.vertices) add_vertex(vertex);
    return std::move(model_);
  }

 private:
  struct LorentzPart {
    int structure;
    std::vector<Expression> scalars;
  };

  void add_parameters() {
    for (const UfoParameter& parameter : ufo_.parameters) {
      const Number value = points_.find(parameter.name).value_or(std::numeric_limits<double>::quiet_NaN());
      model_.parameters.push_back({parameter.name, value});
    }
    model_.alpha_s = points_.find("aS").value_or(0).real();
    if (model_.alpha_s < 0) throw InputError("aS is {}; it cannot be negative", model_.alpha_s);
    const double inverse = points_.find("aEWM1").value_or(0).real();
    model_.alpha_qed = inverse != 0 ? 1 / inverse : points_.find("aEW").value_or(0).real();
  }

  int mass_or_width(int index) {
    const UfoParameter& parameter = ufo_.parameters[index];
    const ParameterPoints::Values values = points_.values({Expression::Kind::name, parameter.name});
    // The formula itself, since a real parameter has lost any imaginary part.
    const Number value =
        (parameter.key ? values : points_.values(parse_formula(parameter.formula)))[ParameterPoints::card];
    if (!std::isfinite(std::abs(value)) || std::abs(value.imag()) > 1e-9 * std::abs(value)) {
      throw InputError("{} of model {} is no finite real number with these parameters; check the param card",
                       parameter.name, model_.name);
    }
    return value == 0.0 ? no_parameter : equal_masses_.intern(values, index);
  }

  /// Puts parameters in place of Mass(leg), Width(leg) and OverMass2(leg).
  [[nodiscard]] Expression with_masses(const Expression& scalar, std::span<const Particle* const> legs,
                                       bool is_propagator) const {
    return rewritten(scalar, [&](const Expression& node) -> std::optional<Expression> {
      const std::string_view function = callee_name(node);
      if (function != "Mass" && function != "Width" && function != "OverMass2" && function != dot_function)
        return {};
      const Particle* particle = nullptr;
      for (const Expression& argument : std::span(node.operands).subspan(1)) {
        const double leg = evaluate(argument, {}).real();
        if (!(leg >= 1 && leg <= static_cast<double>(legs.size())))
          throw InputError("the vertex has no leg {}", leg);
        particle = legs[static_cast<std::size_t>(leg) - 1];
      }
      if (function == dot_function || particle == nullptr) return node;
      if (function == "Width") {
        if (particle->width == no_parameter || model_.complex_mass_scheme) return literal(0);
        return variable(is_propagator ? propagator_width : ufo_.parameters[particle->width].name);
      }
      if (particle->mass == no_parameter) return literal(0);
      const std::string& name = ufo_.parameters[particle->mass].name;
      const bool is_complex = model_.complex_mass_scheme && points_.find(complex_mass_name(name));
      const Expression mass = variable(is_complex ? complex_mass_name(name) : name);
      return function == "Mass" ? mass : reciprocal(product_of({mass, mass}));
    });
  }

  /// Particle and antiparticle share one.
  void add_propagator(Particle& particle) {
    const auto [known, is_new] = propagators_.try_emplace(
        {particle.propagator, particle.mass, particle.width}, model_.propagators.size());
    const UfoPropagator& source = ufo_.propagators[std::exchange(particle.propagator, known->second)];
    if (!is_new) return;
    try {
      const std::string usual = "P(-1,id)**2 - Mass(id)**2 + complex(0,1)*abs(Mass(id))*Width(id)";
      const Expression whole =
          product_of({parse_formula(source.numerator),
                      reciprocal(parse_formula(source.denominator.empty() ? usual : source.denominator))});
      Propagator propagator;
      for (ScaledTensor& part : expand_structure(with_numbered_leg(whole))) {
        const Expression scalar =
            with_masses(product_of(part.scalars), std::array{&std::as_const(particle)}, true);
        propagator.terms.push_back({std::move(part.tensor), couplings_.formula(scalar)});
      }
      model_.propagators.push_back(std::move(propagator));
    } catch (const InputError& error) {
      propagators_.erase(known);
      particle.propagator = standard_propagator;
      particle.unsupported = fmt::format("in its custom propagator, {}", error.what());
    }
  }

  int colour_index(const std::string& text) {
    if (const auto known = colours_by_text_.find(text); known != colours_by_text_.end()) return known->second;
    const int index = colours_.index(expand_tensor(text));
    return colours_by_text_[text] = index;
  }

  const std::vector<LorentzPart>& lorentz_parts(int ufo_index) {
    if (const auto known = lorentz_parts_.find(ufo_index); known != lorentz_parts_.end())
      return known->second;
    std::vector<LorentzPart> parts;
    for (ScaledTensor& part : expand_structure(with_form_factors(ufo_.lorentz_structures[ufo_index]))) {
      parts.push_back({structures_.index(std::move(part.tensor)), std::move(part.scalars)});
    }
    return lorentz_parts_[ufo_index] = std::move(parts);
  }

  int scaled_coupling(const Vertex& vertex, int ufo_coupling, std::vector<Expression> scalars) {
    std::vector<const Particle*> legs;
    for (const int particle : vertex.particles) legs.push_back(&model_.particles[particle]);
    for (Expression& scalar : scalars) scalar = with_masses(scalar, legs, false);
    return couplings_.index(ufo_coupling, scalars);
  }

  [[nodiscard]] std::vector<int> orders_of(const UfoCoupling& coupling) const {
    std::vector<int> powers(ufo_.orders.size());
    for (const auto& [name, power] : coupling.orders) {
      powers[std::ranges::find(ufo_.orders, name, &CouplingOrder::name) - ufo_.orders.begin()] = power;
    }
    return powers;
  }

  /// Tells whether the restriction keeps the term.
  bool add_term(Vertex& vertex, const UfoTerm& term) {
    std::string_view part = "coupling";
    std::string_view text = ufo_.couplings[term.coupling].name;
    try {
      const int coupling = couplings_.index(term.coupling);
      if (coupling < 0) return coupling == CouplingTable::zero_by_card || !is_restricted_;
      part = "colour structure";
      text = term.colour;
      const int colour = colour_index(term.colour);
      check_legs(model_.colour_structures[colour], vertex.particles.size());
      part = "Lorentz structure";
      text = ufo_.lorentz_structures[term.lorentz].structure;
      for (const auto& [lorentz, scalars] : lorentz_parts(term.lorentz)) {
        check_legs(model_.lorentz_structures[lorentz], vertex.particles.size());
        const int scaled = scalars.empty() ? coupling : scaled_coupling(vertex, term.coupling, scalars);
        if (scaled >= 0) vertex.terms.push_back({colour, lorentz, scaled});
      }
    } catch (const InputError& error) {
      vertex.unsupported = fmt::format("{} {:.80}: {}", part, text, error.what());
    }
    return true;
  }

  void add_vertex(const UfoVertex& source) {
    std::vector<Vertex> parts;
    for (const UfoTerm& term : source.terms) {
      std::vector<int> orders = orders_of(ufo_.couplings[term.coupling]);
      if (const auto known = std::ranges::find(parts, orders, &Vertex::orders); known != parts.end()) {
        add_term(*known, term);
      } else if (Vertex part{source.name, source.particles, {}, std::move(orders)}; add_term(part, term)) {
        parts.push_back(std::move(part));
      }
    }
    for (Vertex& part : parts) {
      const bool is_idle = part.terms.empty() && part.unsupported.empty();
      (is_idle ? model_.idle_vertices : model_.vertices).push_back(std::move(part));
    }
  }

  const Ufo& ufo_;
  bool is_restricted_;  ///< If not, MadGraph keeps every vertex.
  ParameterPoints points_;
  Model model_;
  CouplingTable couplings_;
  std::map<std::array<int, 3>, int> propagators_;  ///< By the UFO's propagator, the mass and the width.
  std::unordered_map<std::string, int> colours_by_text_;
  std::unordered_map<int, std::vector<LorentzPart>> lorentz_parts_;
  EqualValues equal_masses_;
  StructureTable colours_{model_.colour_structures};
  StructureTable structures_{model_.lorentz_structures};
};

}  // namespace

Model build_model(const RestrictedModel& source, const std::vector<Input>& inputs) {
  return ModelBuilder(source, inputs).build();
}

Model load_model(std::string_view name, const std::optional<std::filesystem::path>& param_card) {
  ParamCard card(name);
  if (param_card) card.read_file(*param_card);
  return card.model();
}

}  // namespace ampforge::model
