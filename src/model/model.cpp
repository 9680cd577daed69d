#include "model/model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "model/parameter_points.hpp"
#include "model/tensor.hpp"

namespace ampforge::model {
namespace {

/// In place of the index of a coupling that is zero.
constexpr int zero_by_restriction = -1;
constexpr int zero_by_card = -2;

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

/// Multiplies out each structure once, and stores equal ones once.
class StructureTable {
 public:
  explicit StructureTable(std::vector<TensorSum>& structures) : structures_(structures) {}

  int index(const std::string& text) {
    if (const auto known = by_text_.find(text); known != by_text_.end()) return known->second;
    TensorSum sum = expand_tensor(text);
    const auto [entry, is_new] = by_sum_.try_emplace(to_string(sum), static_cast<int>(structures_.size()));
    if (is_new) structures_.push_back(std::move(sum));
    return by_text_[text] = entry->second;
  }

 private:
  std::vector<TensorSum>& structures_;
  std::unordered_map<std::string, int> by_text_;
  std::unordered_map<std::string, int> by_sum_;
};

class ModelBuilder {
 public:
  ModelBuilder(const Ufo& ufo, const std::vector<Input>& inputs, std::string name)
      : ufo_(ufo), points_(ufo, inputs), model_{std::move(name)}, coupling_indices_(ufo.couplings.size()) {}

  Model build() && {
    model_.orders = ufo_.orders;
    add_parameters();
    for (Particle particle : ufo_.particles) {
      particle.mass = mass_or_width(particle.mass);
      particle.width = mass_or_width(particle.width);
      model_.particles.push_back(std::move(particle));
    }
    for (const UfoVertex& vertex : ufo_.vertices) add_vertex(vertex);
    return std::move(model_);
  }

 private:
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

  int coupling_index(int ufo_index) {
    std::optional<int>& index = coupling_indices_[ufo_index];
    if (index) return *index;
    const UfoCoupling& source = ufo_.couplings[ufo_index];
    const ParameterPoints::Values values = points_.values(parse_formula(source.formula));
    if (values[ParameterPoints::card] == 0.0 && values[ParameterPoints::card_unit_strong] == 0.0) {
      return index.emplace(values[ParameterPoints::restriction] == 0.0 ? zero_by_restriction : zero_by_card);
    }
    Coupling coupling = points_.coupling(source.name, values);
    const int next = static_cast<int>(model_.couplings.size());
    index = equal_couplings_.intern(values, next);
    if (index == next) model_.couplings.push_back(std::move(coupling));
    return *index;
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
      const int coupling = coupling_index(term.coupling);
      if (coupling < 0) return coupling == zero_by_card;
      part = "colour structure";
      text = term.colour;
      const int colour = colours_.index(term.colour);
      check_legs(model_.colour_structures[colour], vertex.particles.size());
      part = "Lorentz structure";
      text = ufo_.lorentz_structures[term.lorentz];
      const int lorentz = structures_.index(ufo_.lorentz_structures[term.lorentz]);
      check_legs(model_.lorentz_structures[lorentz], vertex.particles.size());
      vertex.terms.push_back({colour, lorentz, coupling});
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
  ParameterPoints points_;
  Model model_;
  std::vector<std::optional<int>> coupling_indices_;
  EqualValues equal_couplings_;
  EqualValues equal_masses_;
  StructureTable colours_{model_.colour_structures};
  StructureTable structures_{model_.lorentz_structures};
};

}  // namespace

Model build_model(const RestrictedModel& source, const std::vector<Input>& inputs) {
  return ModelBuilder(source.ufo, inputs, source.name).build();
}

Model load_model(std::string_view name, const std::optional<std::filesystem::path>& param_card) {
  ParamCard card(name);
  if (param_card) card.read_file(*param_card);
  return card.model();
}

}  // namespace ampforge::model
