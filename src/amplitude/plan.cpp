#include "amplitude/plan.hpp"

#include <algorithm>
#include <bit>
#include <set>

namespace ampforge::amplitude {
namespace {

using process::Join;

std::set<int> sums(const std::set<int>& first, const std::set<int>& second) {
  std::set<int> result;
  for (const int a : first) {
    for (const int b : second) result.insert(a + b);
  }
  return result;
}

class Planner {
 public:
  Planner(Plan& plan, const model::Model& model, const process::Recursion& recursion)
      : plan_(plan), currents_(plan.currents) {
    for (const process::Current& current : recursion.currents) {
      const model::Particle& particle = model.particles[current.particle];
      currents_.push_back({current.subset, &particle, !current.amputated && !current.joins.empty()});
      currents_.back().helicities = current.helicities;
      if (current.joins.empty()) add_leg(std::countr_zero(current.subset), particle);
      for (const Join& join : current.joins) {
        for (const int rule : plan.vertices.of_vertex(join.vertex, join.open_leg()))
          add_products(rule, join.currents);
      }
      if (!current.joins.empty()) resolve_colours(1);
      currents_.back().is_conserved = is_conserved(currents_.back());
    }
    plan.amplitude_index = static_cast<int>(currents_.size());
    currents_.push_back({recursion.all_legs()});
    for (const process::Closing& closing : recursion.closings) {
      add_products(plan.vertices.closing(currents_[closing.current].spin()),
                   {closing.current, closing.amputated});
      parts_.resize(colours_.size(), closing.part);
    }
    resolve_colours(recursion.parts);
  }

 private:
  void add_leg(int leg, const model::Particle& particle) {
    if (particle.spin % 2 == 0) fermions_ |= 1U << leg;
    if (particle.spin == 2 && particle.mass == model::no_parameter) massless_fermions_ |= 1U << leg;
    PlannedCurrent& current = currents_.back();
    current.leading_flows = leg_colour(leg, particle.colour);
    current.basis = ColourBasis({&current.leading_flows, 1}, {});
    current.components.resize(1);
    current.normalisation = current.basis.coordinates(current.leading_flows).at(0);
  }

  /// That is so for two massless fermions, if their vertex has no momenta.
  [[nodiscard]] bool is_conserved(const PlannedCurrent& current) const {
    if (current.spin() != 3 || std::popcount(current.subset) != 2) return false;
    if ((current.subset & massless_fermions_) != current.subset) return false;
    return std::ranges::none_of(current.products, [&](const Product& product) {
      return plan_.vertices.rules[product.rule].reads_momenta;
    });
  }

  /// A current's external fermions are in ascending order, after its open index. A vertex takes them leg by
  /// leg.
  [[nodiscard]] int fermion_sign(const VertexRule& rule, const std::vector<int>& branches) const {
    int swaps = 0;
    Subset before = 0;
    for (std::size_t leg = 0; leg < branches.size(); ++leg) {
      if (branches[leg] == Join::open) {
        if (rule.spins[leg] == 2) swaps += std::popcount(before);
        continue;
      }
      const Subset own = currents_[branches[leg]].subset & fermions_;
      for (Subset left = own; left != 0; left &= left - 1)
        swaps += std::popcount(before >> std::countr_zero(left));
      before |= own;
    }
    return swaps % 2 == 0 ? 1 : -1;
  }

  /// One product for each choice of the branches' colour components.
  void add_products(int rule_index, const std::vector<int>& branches) {
    const VertexRule& rule = plan_.vertices.rules[rule_index];
    PlannedCurrent& target = currents_.back();
    const auto joined = [&](const std::vector<const ColourTensor*>& parts, Fierz fierz) {
      if (target.particle == nullptr) return close_colours(*parts[0], *parts[1], fierz);
      return join_colours(fierz == Fierz::exact ? rule.colour : rule.leading_colour, parts, fierz);
    };

    Number factor = rule.factor * static_cast<double>(fermion_sign(rule, branches));
    std::size_t choices = 1;
    std::vector<const ColourTensor*> parts(branches.size());
    for (std::size_t leg = 0; leg < branches.size(); ++leg) {
      if (branches[leg] == Join::open) continue;
      const PlannedCurrent& branch = currents_[branches[leg]];
      factor *= branch.normalisation;
      choices *= branch.components.size();
      parts[leg] = &branch.leading_flows;
    }
    for (const auto& entry : joined(parts, Fierz::leading)) target.leading_flows[entry.first] = 1;

    for (std::size_t choice = 0; choice < choices; ++choice) {
      Product product{rule_index, std::vector<Component>(branches.size())};
      for (std::size_t leg = 0, rest = choice; leg < branches.size(); ++leg) {
        if (branches[leg] == Join::open) continue;
        const std::vector<ColourTensor>& vectors = currents_[branches[leg]].basis.vectors();
        product.branches[leg] = {branches[leg], static_cast<int>(rest % vectors.size())};
        parts[leg] = &vectors[rest % vectors.size()];
        rest /= vectors.size();
      }
      target.products.push_back(std::move(product));
      colours_.push_back(joined(parts, Fierz::exact));
      factors_.push_back(factor);
    }
  }

  void resolve_colours(int parts) {
    PlannedCurrent& current = currents_.back();
    current.basis = ColourBasis(colours_, current.leading_flows);
    const std::size_t size = current.basis.vectors().size();
    current.components.resize(parts * size);
    for (std::size_t i = 0; i < colours_.size(); ++i) {
      const std::map<int, Number> coordinates = current.basis.coordinates(colours_[i]);
      current.products[i].is_shared = coordinates.size() > 1;
      for (const auto& [component, value] : coordinates) {
        current.components[(parts > 1 ? parts_[i] * size : 0) + component].push_back(
            {static_cast<int>(i), value * factors_[i]});
      }
    }
    const auto first = std::ranges::find_if_not(current.components, &std::vector<Term>::empty);
    if (first != current.components.end()) current.normalisation = first->front().factor;
    for (std::vector<Term>& terms : current.components) {
      for (Term& term : terms) term.factor = snapped(term.factor / current.normalisation);
    }
    // The constant in front of each propagator: -i for vectors, else i.
    if (current.has_propagator) current.normalisation *= Number{0, current.spin() == 3 ? -1.0 : 1.0};
    colours_.clear();
    factors_.clear();
  }

  Plan& plan_;
  std::vector<PlannedCurrent>& currents_;
  Subset fermions_ = 0;
  Subset massless_fermions_ = 0;
  // Of each product of the current being built.
  std::vector<ColourTensor> colours_;
  std::vector<Number> factors_;
  std::vector<int> parts_;  ///< Of the amplitude's products.
};

}  // namespace

/// It can be left out only if each vertex, too, has a single power.
std::optional<int> common_strong_power(const model::Model& model, const process::Recursion& recursion) {
  std::vector<std::set<int>> powers;
  for (const process::Current& current : recursion.currents) {
    std::set<int> all;
    if (current.joins.empty()) all.insert(0);
    for (const Join& join : current.joins) {
      std::set<int> joined;
      for (const model::VertexTerm& term : model.vertices[join.vertex].terms) {
        joined.insert(model.couplings[term.coupling].strong_power.value_or(0));
      }
      for (const int branch : join.currents) {
        if (branch != Join::open) joined = sums(joined, powers[branch]);
      }
      all.merge(joined);
    }
    powers.push_back(std::move(all));
  }
  std::set<int> total;
  for (const process::Closing& closing : recursion.closings)
    total.merge(sums(powers[closing.current], powers[closing.amputated]));
  return total.size() == 1 ? std::optional(*total.begin()) : std::nullopt;
}

Plan::Plan(const model::Model& model, const process::Recursion& recursion)
    : strong_power(common_strong_power(model, recursion)), vertices(model, strong_power.has_value()) {
  Planner(*this, model, recursion);
}

}  // namespace ampforge::amplitude
