#include "model/model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <unordered_map>

#include "model/parameter_points.hpp"
#include "model/tensor.hpp"

namespace ampforge::model {
namespace {

/// The index of a coupling that is zero.
constexpr int vanishes = -1;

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
      return index.emplace(vanishes);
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

  void add_term(Vertex& vertex, const UfoTerm& term) {
    std::string_view part = "coupling";
    std::string_view text = ufo_.couplings[term.coupling].name;
    try {
      const int coupling = coupling_index(term.coupling);
      if (coupling == vanishes) return;
      part = "colour structure";
      text = term.colour;
      const int colour = colours_.index(term.colour);
      part = "Lorentz structure";
      text = ufo_.lorentz_structures[term.lorentz];
      vertex.terms.push_back({colour, structures_.index(ufo_.lorentz_structures[term.lorentz]), coupling});
    } catch (const InputError& error) {
      vertex.unsupported = fmt::format("{} {:.80}: {}", part, text, error.what());
    }
  }

  void add_vertex(const UfoVertex& source) {
    std::vector<Vertex> parts;
    for (const UfoTerm& term : source.terms) {
      std::vector<int> orders = orders_of(ufo_.couplings[term.coupling]);
      auto part = std::ranges::find(parts, orders, &Vertex::orders);
      if (part == parts.end())
        part = parts.insert(part, {source.name, source.particles, {}, std::move(orders)});
      add_term(*part, term);
    }
    for (Vertex& part : parts) {
      if (!part.terms.empty() || !part.unsupported.empty()) model_.vertices.push_back(std::move(part));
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

Model load_model(std::string_view name, const std::optional<std::filesystem::path>& param_card) {
  const ModelChoice choice = find_model(name);
  const Ufo ufo = read_ufo(choice.files);
  const std::vector<Input> inputs =
      param_card ? inputs_from_card(ufo, choice, parse_card(read_bounded(*param_card), param_card->string()))
                 : restricted_inputs(ufo, choice.files, choice.restriction);
  for (const Input& input : inputs) {
    if (!std::isnan(input.value)) continue;
    throw InputError("model {} leaves {} automatic, which is not supported; give a param card with its value",
                     name, to_string(input.key));
  }
  const bool is_plain = choice.restriction == choice.files.restrictions().front();
  Model model =
      ModelBuilder(ufo, inputs, choice.files.name + (is_plain ? "" : "-" + choice.restriction)).build();
  model.param_card = write_card(ufo, inputs, model);
  return model;
}

}  // namespace ampforge::model
