#include "widths/channels.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "process/selection.hpp"

namespace ampforge::widths {
namespace {

/// [GeV] Quarks and gluons with less invariant mass than a pion make no hadrons.
constexpr double least_hadronic_mass = 0.135;

constexpr double never = std::numeric_limits<double>::infinity();

Products without(Products products, std::size_t position) {
  products.erase(products.begin() + static_cast<std::ptrdiff_t>(position));
  return products;
}

}  // namespace

DecayChannels::DecayChannels(const model::Model& model)
    : model_(model), search_(model, process::Vertices::active), splittings_(model.particles.size()) {
  for (int order = 0; order < std::ssize(model.orders); ++order) {
    const int limit = model.orders[order].expansion_order;
    if (limit < model::CouplingOrder{}.expansion_order)
      selection_.limits.push_back({.order = order, .high = limit});
  }
  for (const model::Vertex& vertex : model.vertices) {
    for (std::size_t leg = 0; leg < vertex.particles.size() && vertex.particles.size() > 2; ++leg) {
      const int parent = model.particles[vertex.particles[leg]].anti;
      Products products = without(vertex.particles, leg);
      std::ranges::sort(products);
      if (std::ranges::none_of(products, [&](int product) { return is_same_kind(product, parent); })) {
        splittings_[parent].insert(std::move(products));
      }
    }
  }
  find_unstable();
}

void DecayChannels::find_unstable() {
  constexpr std::size_t most_bodies = 4;
  // The least mass of 0, 1, ... particles.
  using Lightest = std::array<double, most_bodies + 1>;
  std::vector<Lightest> lightest;
  for (int particle = 0; particle < std::ssize(splittings_); ++particle) {
    lightest.push_back({never, mass_of({particle}), never, never, never});
  }
  for (std::size_t round = 1; round < most_bodies; ++round) {
    for (std::size_t parent = 0; parent < splittings_.size(); ++parent) {
      for (const Products& products : splittings_[parent]) {
        Lightest sum{0, never, never, never, never};
        for (const int product : products) {
          for (std::size_t bodies = most_bodies + 1; bodies-- > 0;) {
            sum[bodies] = never;
            for (std::size_t own = 1; own <= bodies; ++own) {
              sum[bodies] = std::min(sum[bodies], sum[bodies - own] + lightest[product][own]);
            }
          }
        }
        std::ranges::transform(sum, lightest[parent], lightest[parent].begin(), std::ranges::min);
      }
    }
  }
  for (int particle = 0; particle < std::ssize(splittings_); ++particle) {
    // An auxiliary field is never a product, so it always goes on.
    is_unstable_.push_back(std::ranges::min(lightest[particle]) < lightest[particle][1]);
  }
}

double DecayChannels::mass_of(const Products& products) const {
  double sum = 0;
  for (const int product : products)
    sum += model_.particles[product].propagates ? model_.mass(product) : never;
  return sum;
}

bool DecayChannels::is_open(int parent, const Products& products) const {
  return mass_of(products) < model_.mass(parent);
}

bool DecayChannels::is_same_kind(int first, int second) const {
  return first == second || first == model_.particles[second].anti;
}

bool DecayChannels::counts(int parent, int spectator, int mediator, const Products& pair) const {
  if (!is_unstable_[mediator] || is_same_kind(mediator, parent) || !splittings_[mediator].contains(pair))
    return false;
  const bool is_hadronic =
      std::ranges::any_of(pair, [&](int product) { return model_.particles[product].colour != 1; });
  if (is_hadronic && model_.mass(parent) - model_.mass(spectator) < least_hadronic_mass) return false;
  return !is_open(parent, {spectator, mediator}) || !is_open(mediator, pair);
}

bool DecayChannels::is_radiative(int parent, const Products& products) const {
  for (std::size_t i = 0; i < products.size(); ++i) {
    const bool is_soft = model_.particles[products[i]].spin % 2 == 1 && model_.mass(products[i]) == 0;
    if (is_soft && splittings_[parent].contains(without(products, i))) return true;
  }
  return false;
}

std::set<Products> DecayChannels::two_body(int parent) const {
  std::set<Products> found = splittings_[parent];
  std::erase_if(found,
                [&](const Products& products) { return products.size() != 2 || !is_open(parent, products); });
  return found;
}

std::set<Products> DecayChannels::with_mediator(int parent, bool first_step_is_open) const {
  std::set<Products> found;
  for (const Products& first : splittings_[parent]) {
    if (first.size() != 2 || is_open(parent, first) != first_step_is_open) continue;
    for (const auto& [spectator, mediator] : {std::pair{first[0], first[1]}, {first[1], first[0]}}) {
      for (Products products : splittings_[mediator]) {
        if (products.size() != 2 || !counts(parent, spectator, mediator, products)) continue;
        products.insert(std::ranges::upper_bound(products, spectator), spectator);
        if (is_open(parent, products) && !is_radiative(parent, products)) found.insert(std::move(products));
      }
    }
  }
  return found;
}

std::set<Products> DecayChannels::three_body(int parent) const {
  std::set<Products> found = with_mediator(parent, false);
  for (const Products& products : splittings_[parent]) {
    if (products.size() == 3 && is_open(parent, products) && !is_radiative(parent, products))
      found.insert(products);
  }
  return found;
}

std::set<Products> DecayChannels::three_body_corrections(int parent) const {
  std::set<Products> found = with_mediator(parent, true);
  for (const Products& products : three_body(parent)) found.erase(products);
  return found;
}

process::Recursion DecayChannels::diagrams(int parent, const Products& products) const {
  std::vector<process::Leg> legs{{.particle = parent, .incoming = true}};
  for (const int product : products) legs.push_back({.particle = product});
  process::Recursion recursion = search_.stage(legs, selection_);
  recursion.symmetry_factor = 1;
  for (auto product = products.begin(); product != products.end(); ++product) {
    recursion.symmetry_factor *= static_cast<double>(std::count(products.begin(), product + 1, *product));
  }

  // With four legs, a diagram is cut at its only propagator, or else at a leg.
  const auto is_contact = [&](const process::Closing& closing) {
    return recursion.currents[closing.current].joins.empty();
  };
  const std::size_t left_out = std::erase_if(recursion.closings, [&](const process::Closing& closing) {
    if (is_contact(closing)) return false;
    const process::Resonance line = recursion.s_channel(model_, recursion.currents[closing.current]);
    const auto spectator = static_cast<std::size_t>(std::countr_one(line.subset >> 1U));
    return !counts(parent, products[spectator], line.particle, without(products, spectator));
  });
  // Beside a vector, a contact vertex makes sense only with the diagrams that gauge invariance ties it to.
  const bool has_vector =
      std::ranges::any_of(products, [&](int product) { return model_.particles[product].spin > 2; });
  if (left_out > 0 && has_vector && std::ranges::all_of(recursion.closings, is_contact))
    recursion.closings.clear();
  if (!recursion.closings.empty()) process::drop_unused_currents(recursion);
  return recursion;
}

}  // namespace ampforge::widths
