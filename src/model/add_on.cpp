#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "model/lexer.hpp"
#include "model/ufo.hpp"

namespace ampforge::model {
namespace {

class AddOnMerger {
 public:
  AddOnMerger(Ufo& base, Ufo add_on) : base_(base), add_on_(std::move(add_on)) {}

  void merge() && {
    if (!add_on_.running.empty())
      throw InputError("it has running parameters, which only the first model can");
    add_parameters();
    add_particles();
    for (const CouplingOrder& order : add_on_.orders) add_order(order);
    for (auto& [name, function] : add_on_.functions) base_.functions.try_emplace(name, std::move(function));
    add_vertices();
  }

 private:
  [[nodiscard]] std::string renamed(const std::string& formula) const {
    return replace_tokens(formula, [&](const Token& token) {
      const auto found = names_.find(std::string(token.text));
      return found == names_.end() ? std::string(token.text) : found->second;
    });
  }

  [[nodiscard]] Particle* base_particle(int pdg) const {
    const auto found = std::ranges::find(base_.particles, pdg, &Particle::pdg);
    return found == base_.particles.end() ? nullptr : &*found;
  }

  [[nodiscard]] bool is_zero(int parameter) const { return base_.parameters[parameter].name == "ZERO"; }

  /// The base's parameter with the same meaning: a mass or width, an entry of the card, or a formula.
  [[nodiscard]] std::optional<int> counterpart(int index, const UfoParameter& own) const {
    for (const Particle& particle : add_on_.particles) {
      const Particle* known = base_particle(particle.pdg);
      if (known == nullptr || own.name == "ZERO") continue;
      if (particle.mass == index && !is_zero(known->mass)) return known->mass;
      if (particle.width == index && !is_zero(known->width)) return known->width;
    }
    const auto found = std::ranges::find_if(base_.parameters, [&](const UfoParameter& other) {
      if (own.key || other.key) return own.key == other.key;
      return own.name == other.name &&
             (own.formula == other.formula || own.name == "ZERO" || own.name == "G");
    });
    if (found == base_.parameters.end()) return std::nullopt;
    return static_cast<int>(found - base_.parameters.begin());
  }

  void add_parameters() {
    for (int index = 0; UfoParameter & parameter : add_on_.parameters) {
      const std::string own_name = parameter.name;
      parameter.formula = renamed(parameter.formula);
      const std::optional<int> known = counterpart(index++, parameter);
      parameters_.push_back(known.value_or(static_cast<int>(base_.parameters.size())));
      if (!known) {
        while (std::ranges::count(base_.parameters, parameter.name, &UfoParameter::name) > 0)
          parameter.name += "__1";
        parameter.is_added = true;
        base_.parameters.push_back(parameter);
      }
      names_[own_name] = base_.parameters[parameters_.back()].name;
    }
  }

  void add_particles() {
    const auto first_propagator = static_cast<int>(base_.propagators.size());
    for (const UfoPropagator& propagator : add_on_.propagators)
      base_.propagators.push_back({renamed(propagator.numerator), renamed(propagator.denominator)});
    for (int index = 0; Particle particle : add_on_.particles) {
      const int to_anti = particle.anti - index++;
      if (Particle* known = base_particle(particle.pdg)) {
        if (known->spin != particle.spin || known->colour != particle.colour)
          throw InputError("{} and {} have the same PDG code, {}", known->name, particle.name, particle.pdg);
        if (is_zero(known->mass)) known->mass = parameters_[particle.mass];
        if (is_zero(known->width)) known->width = parameters_[particle.width];
        particles_.push_back(static_cast<int>(known - base_.particles.data()));
        continue;
      }
      if (std::ranges::count(base_.particles, particle.name, &Particle::name) > 0)
        throw InputError("two particles are named {}; rename one", particle.name);
      particles_.push_back(static_cast<int>(base_.particles.size()));
      particle.anti = particles_.back() + to_anti;
      particle.mass = parameters_[particle.mass];
      particle.width = parameters_[particle.width];
      if (particle.propagator != standard_propagator) particle.propagator += first_propagator;
      base_.particles.push_back(std::move(particle));
    }
  }

  void add_order(const CouplingOrder& order) {
    const auto known = std::ranges::find(base_.orders, order.name, &CouplingOrder::name);
    if (known == base_.orders.end()) return base_.orders.push_back(order);
    known->hierarchy = std::min(known->hierarchy, order.hierarchy);
    known->expansion_order = std::min(known->expansion_order, order.expansion_order);
  }

  using Kind = std::pair<std::multiset<int>, std::map<std::string, int>>;

  [[nodiscard]] Kind kind_of(const UfoVertex& vertex, const UfoTerm& term) const {
    return {{vertex.particles.begin(), vertex.particles.end()}, base_.couplings[term.coupling].orders};
  }

  void add_vertices() {
    std::set<Kind> known;
    for (const UfoVertex& vertex : base_.vertices) {
      for (const UfoTerm& term : vertex.terms) known.insert(kind_of(vertex, term));
    }
    const auto first_coupling = static_cast<int>(base_.couplings.size());
    const auto first_lorentz = static_cast<int>(base_.lorentz_structures.size());
    for (const UfoCoupling& coupling : add_on_.couplings)
      base_.couplings.push_back({coupling.name + "__1", renamed(coupling.formula), coupling.orders});
    for (UfoLorentz& lorentz : add_on_.lorentz_structures) {
      lorentz.structure = renamed(lorentz.structure);
      for (auto& [name, formula] : lorentz.form_factors) formula = renamed(formula);
      base_.lorentz_structures.push_back(std::move(lorentz));
    }
    for (UfoVertex& vertex : add_on_.vertices) {
      for (int& particle : vertex.particles) particle = particles_[particle];
      for (UfoTerm& term : vertex.terms) {
        term.lorentz += first_lorentz;
        term.coupling += first_coupling;
        if (!known.contains(kind_of(vertex, term))) continue;
        throw InputError(
            "both models have the particles and coupling orders of its vertex {}, which would count twice; "
            "an added model must hold only new vertices",
            vertex.name);
      }
      base_.vertices.push_back(std::move(vertex));
    }
  }

  Ufo& base_;
  Ufo add_on_;
  std::vector<int> parameters_, particles_;  ///< The base's indices, by the add-on's.
  std::map<std::string, std::string> names_;
};

}  // namespace

void add_model(Ufo& base, const ModelFiles& add_on) {
  Ufo ufo = read_ufo(add_on);
  try {
    AddOnMerger(base, std::move(ufo)).merge();
  } catch (const InputError& error) {
    throw InputError("the model {} cannot be added: {}", add_on.name, error.what());
  }
}

}  // namespace ampforge::model
