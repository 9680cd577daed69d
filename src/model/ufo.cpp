#include "model/ufo.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <unordered_map>

#include "core/text.hpp"
#include "model/declarations.hpp"

namespace ampforge::model {
namespace {

constexpr int left_out = -1;

std::string uppercase(std::string text) {
  for (char& c : text) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return text;
}

/// A formula may be written as a bare number.
std::string formula_of(const Value& value) {
  const auto* number = std::get_if<Number>(&value.content);
  return number == nullptr ? value.text() : fmt::format("complex({},{})", number->real(), number->imag());
}

/// MadGraph computes with seven digits of each number in a formula. Only parameters follow it, since
/// couplings such as 0.3333333333333333*ee must cancel against others.
std::string with_seven_digits(const std::string& formula) {
  return replace_tokens(formula, [](const Token& token) {
    const bool is_long = token.kind == TokenKind::number && token.text.size() > 7;
    const std::optional<double> number = is_long ? parse_number(token.text) : std::nullopt;
    return number ? fmt::format("{:.6e}", *number) : std::string(token.text);
  });
}

int integer_or(const Declaration& declaration, std::string_view field, int fallback) {
  const Value* value = declaration.find(field);
  return value == nullptr ? fallback : value->integer();
}

bool is_gauge_artefact(const Declaration& particle) {
  const auto is_set = [&](const char* field) { return integer_or(particle, field, 0) != 0; };
  return particle.at("spin").integer() < 0 || is_set("goldstone") || is_set("goldstoneboson") ||
         is_set("GoldstoneBoson");
}

std::vector<std::pair<Value, Value>> pairs_of(const Value& dictionary) {
  const std::vector<Value> items = dictionary.items();
  if (items.size() % 2 != 0) throw InputError("expected a dictionary");
  std::vector<std::pair<Value, Value>> pairs;
  for (std::size_t i = 0; i < items.size(); i += 2) pairs.emplace_back(items[i], items[i + 1]);
  return pairs;
}

const Value& element(const std::vector<Value>& list, const Value& position) {
  const auto index = static_cast<std::size_t>(position.integer());
  if (index >= list.size()) throw InputError("a coupling's key names a structure that the vertex lacks");
  return list[index];
}

class UfoBuilder {
 public:
  Ufo build(const std::deque<Declaration>& declarations) && {
    using Step = void (UfoBuilder::*)(const Declaration&);
    const std::initializer_list<std::pair<std::string_view, Step>> steps{
        {"Function", &UfoBuilder::add_function},   {"Propagator", &UfoBuilder::add_propagator},
        {"CouplingOrder", &UfoBuilder::add_order}, {"Parameter", &UfoBuilder::add_parameter},
        {"Particle", &UfoBuilder::add_particle},   {"Coupling", &UfoBuilder::add_coupling},
        {"Lorentz", &UfoBuilder::add_lorentz},     {"Vertex", &UfoBuilder::add_vertex},
        {"Running", &UfoBuilder::add_running}};
    for (const auto& [type, step] : steps) {
      for (const Declaration& declaration : declarations) {
        try {
          if (declaration.type == type) (this->*step)(declaration);
        } catch (const InputError& error) {
          throw InputError("{}: {}", declaration.place, error.what());
        }
      }
    }
    return std::move(ufo_);
  }

 private:
  template <class T>
  void append(std::vector<T>& list, T item, const Declaration& declaration) {
    indices_[&declaration] = static_cast<int>(list.size());
    list.push_back(std::move(item));
  }

  int index_of(const Value& value, std::string_view type) const {
    return indices_.at(&value.declaration(type));
  }

  void add_function(const Declaration& declaration) {
    Function function{{}, declaration.at("expression").text()};
    for (const Value& argument : declaration.at("arguments").items())
      function.arguments.push_back(argument.text());
    ufo_.functions[declaration.at("name").text()] = std::move(function);
  }

  void add_order(const Declaration& declaration) {
    CouplingOrder order{uppercase(declaration.at("name").text()), integer_or(declaration, "hierarchy", 1)};
    const int limit = integer_or(declaration, "expansion_order", -1);
    if (limit > 0) order.expansion_order = limit;  // As in MadGraph, 0 and -1 set no limit.
    order.has_loops = integer_or(declaration, "perturbative_expansion", 0) > 0;
    ufo_.orders.push_back(std::move(order));
  }

  void add_parameter(const Declaration& declaration) {
    UfoParameter parameter{declaration.at("name").text()};
    parameter.is_real = declaration.at("type").text() != "complex";
    parameter.formula = formula_of(declaration.at("value"));
    if (declaration.at("nature").text() == "external") {
      CardKey key{lowercase(declaration.at("lhablock").text()), {}};
      for (const Value& code : declaration.at("lhacode").items()) key.code.push_back(code.integer());
      parameter.key = std::move(key);
      const Number value = evaluate(parse_formula(std::exchange(parameter.formula, {})), {});
      if (value.imag() != 0) throw InputError("the external parameter {} must be real", parameter.name);
      parameter.default_value = value.real();
      if (const Value* scale = declaration.find("scale")) parameter.scale = scale->number().real();
    } else {
      parameter.formula = with_seven_digits(parameter.formula);
    }
    append(ufo_.parameters, std::move(parameter), declaration);
  }

  /// The oldest UFOs give a parameter's name in place of the parameter, and do not declare ZERO.
  int mass_or_width(const Value& value) {
    const auto* name = std::get_if<std::string>(&value.content);
    if (name == nullptr) return index_of(value, "Parameter");
    const auto found = std::ranges::find(ufo_.parameters, *name, &UfoParameter::name);
    const int index = static_cast<int>(found - ufo_.parameters.begin());
    if (found != ufo_.parameters.end()) return index;
    if (*name != "ZERO") throw InputError("there is no parameter '{}'", *name);
    ufo_.parameters.push_back({.name = "ZERO", .formula = "0"});
    return index;
  }

  /// Adds the antiparticle too. A later declaration of that is another name for it.
  void add_particle(const Declaration& declaration) {
    const int pdg = declaration.at("pdg_code").integer();
    const std::string& name = declaration.at("name").text();
    if (is_gauge_artefact(declaration)) {
      indices_[&declaration] = left_out;
      ufo_.gauge_codes.push_back(std::abs(pdg));
    } else if (const auto known = by_code_.find(pdg); known != by_code_.end()) {
      const std::string& other = ufo_.particles[known->second].name;
      if (other != name) throw InputError("{} and {} have the same PDG code, {}", other, name, pdg);
      indices_[&declaration] = known->second;
    } else {
      add_particle_pair(declaration, {name, pdg});
    }
  }

  void add_particle_pair(const Declaration& declaration, Particle particle) {
    const int index = static_cast<int>(ufo_.particles.size());
    const std::string& antiname = declaration.at("antiname").text();
    particle.anti = antiname == particle.name ? index : index + 1;
    particle.spin = declaration.at("spin").integer();
    particle.colour = declaration.at("color").integer();
    particle.charge = declaration.at("charge").number().real();
    particle.mass = mass_or_width(declaration.at("mass"));
    particle.width = mass_or_width(declaration.at("width"));
    particle.propagates = integer_or(declaration, "propagating", 1) != 0;
    if (const Value* propagator = declaration.find("propagator")) set_propagator(particle, *propagator);
    if (std::ranges::count(std::array{1, 3, -3, 6, -6, 8}, particle.colour) == 0) {
      particle.unsupported = fmt::format("it has the colour representation {}", particle.colour);
    }
    by_code_[particle.pdg] = index;
    append(ufo_.particles, particle, declaration);
    if (particle.anti == index) return;

    particle.name = antiname;
    particle.pdg = -particle.pdg;
    particle.anti = index;
    particle.charge = 0 - particle.charge;
    if (particle.colour != 1 && particle.colour != 8) particle.colour = -particle.colour;
    by_code_[particle.pdg] = index + 1;
    ufo_.particles.push_back(std::move(particle));
  }

  /// A list or dictionary gives one for each gauge, of which 0 is the unitary.
  void set_propagator(Particle& particle, const Value& given) const {
    std::vector<Value> choices = given.items();
    if (!choices.empty() && std::holds_alternative<Number>(choices[0].content) && choices.size() % 2 == 0) {
      choices.clear();
      for (const auto& [gauge, choice] : pairs_of(given)) {
        if (gauge.integer() == 0) choices.push_back(choice);
      }
    }
    if (choices.empty() || std::holds_alternative<Number>(choices[0].content)) return;
    if (std::holds_alternative<Declaration*>(choices[0].content)) {
      particle.propagator = index_of(choices[0], "Propagator");
    } else {
      particle.unsupported = "its custom propagator is not in propagators.py";
    }
  }

  void add_propagator(const Declaration& declaration) {
    const Value* denominator = declaration.find("denominator");
    append(ufo_.propagators,
           {formula_of(declaration.at("numerator")), denominator == nullptr ? "" : formula_of(*denominator)},
           declaration);
  }

  void add_running(const Declaration& declaration) {
    for (const Value& product : declaration.at("run_objects").items()) {
      UfoRunning& term = ufo_.running.emplace_back(UfoRunning{{}, formula_of(declaration.at("value"))});
      for (const Value& factor : product.items()) term.parameters.push_back(index_of(factor, "Parameter"));
      if (term.parameters.empty()) throw InputError("a list in run_objects is empty");
    }
  }

  int particle_index(const Value& value) const {
    const auto* const* declaration = std::get_if<Declaration*>(&value.content);
    if (declaration == nullptr || (*declaration)->type != "Antiparticle") return index_of(value, "Particle");
    const int particle = index_of((*declaration)->at("particle"), "Particle");
    return particle == left_out ? left_out : ufo_.particles[particle].anti;
  }

  void add_coupling(const Declaration& declaration) {
    UfoCoupling coupling{declaration.at("name").text(), formula_of(declaration.at("value"))};
    for (const auto& [key, power] : pairs_of(declaration.at("order"))) {
      const std::string name = uppercase(key.text());
      coupling.orders[name] = power.integer();
      // UFOs from before coupling_orders.py declare no orders.
      if (std::ranges::count(ufo_.orders, name, &CouplingOrder::name) == 0) {
        ufo_.orders.push_back({name, name == "QED" ? 2 : 1});
      }
    }
    append(ufo_.couplings, std::move(coupling), declaration);
  }

  void add_lorentz(const Declaration& declaration) {
    const Value* structure = declaration.find("structure");
    UfoLorentz lorentz{structure == nullptr ? "external" : formula_of(*structure)};
    if (const Value* form_factors = declaration.find("formfactors")) {
      for (const Value& item : form_factors->items()) {
        // One that cannot be found is an undefined name, if the structure is ever needed.
        if (!std::holds_alternative<Declaration*>(item.content)) continue;
        const Declaration& form_factor = item.declaration("FormFactor");
        lorentz.form_factors[form_factor.at("name").text()] = formula_of(form_factor.at("value"));
      }
    }
    append(ufo_.lorentz_structures, std::move(lorentz), declaration);
  }

  void add_vertex(const Declaration& declaration) {
    UfoVertex vertex{declaration.at("name").text()};
    for (const Value& particle : declaration.at("particles").items()) {
      vertex.particles.push_back(particle_index(particle));
    }
    if (std::ranges::count(vertex.particles, left_out) != 0) return;
    const std::vector<Value> colours = declaration.at("color").items();
    const std::vector<Value> structures = declaration.at("lorentz").items();
    for (const auto& [key, couplings] : pairs_of(declaration.at("couplings"))) {
      const std::vector<Value> position = key.items();
      if (position.size() != 2) throw InputError("a coupling's key must be (colour, lorentz)");
      for (const Value& coupling : couplings.items()) {
        vertex.terms.push_back({formula_of(element(colours, position[0])),
                                index_of(element(structures, position[1]), "Lorentz"),
                                index_of(coupling, "Coupling")});
      }
    }
    // A dictionary's order is arbitrary, and equal vertices should list their terms alike.
    std::ranges::stable_sort(vertex.terms, {},
                             [](const UfoTerm& term) { return std::tie(term.colour, term.lorentz); });
    ufo_.vertices.push_back(std::move(vertex));
  }

  Ufo ufo_;
  std::unordered_map<const Declaration*, int> indices_;
  std::unordered_map<int, int> by_code_;
};

}  // namespace

Ufo read_ufo(const ModelFiles& files) { return UfoBuilder().build(read_declarations(files)); }

}  // namespace ampforge::model
