#pragma once

#include "amplitude/colour_basis.hpp"
#include "amplitude/vertex_rules.hpp"
#include "process/diagrams.hpp"

namespace ampforge::amplitude {

using process::Subset;

/// The coefficient of one vector of a current's colour basis.
struct Component {
  int current = -1;
  int colour = 0;
};

/// One evaluation of a vertex rule.
struct Product {
  int rule = 0;
  std::vector<Component> branches;  ///< By leg; the open leg's `current` is -1.
  bool is_shared = false;           ///< It enters several components, so it is a task of its own.
};

struct Term {
  int product = 0;
  Number factor;
  bool varies = false;  ///< Like terms have other factors, so a table had better hold it.
};

/// Colour components and their factors.
using Combination = std::vector<std::pair<int, Number>>;

struct PlannedCurrent {
  Subset subset = 0;
  const model::Particle* particle = nullptr;  ///< Null for the amplitude.
  bool has_propagator = false;
  std::vector<Product> products;
  std::vector<std::vector<Term>> components;
  std::vector<Combination> combinations;  ///< A Component numbers them after the components.

  ColourBasis basis;
  ColourTensor leading_flows;  ///< Those that U(N) would have; the values mean nothing.
  /// A constant left out of all components, so that most factors are 1, -1, i or -i.
  Number normalisation = 1;
  process::Polarisation helicities;  ///< See process::Current.
  bool is_conserved = false;         ///< A vector whose propagator's p p / M^2 gives nothing.

  /// Whether its propagator is a matrix of its own; see `propagator_matrix`.
  [[nodiscard]] bool has_special_propagator() const {
    return has_propagator && (!helicities.empty() || particle->propagator != model::standard_propagator);
  }
  [[nodiscard]] int spin() const { return particle != nullptr ? particle->spin : 1; }
};

/// See `add_single_diagrams`.
struct SingleDiagram {
  int current = 0;
  process::Diagram lines;
};

/// A recursion with its colours, fermion signs and couplings worked out: the table that both schedules are
/// made from.
struct Plan {
  Plan(const model::Model& model, const process::Recursion& recursion);

  /// The power of g_s in every diagram, which is then left out of the couplings; empty if diagrams differ in
  /// it.
  std::optional<int> strong_power;
  VertexRules vertices;
  std::vector<PlannedCurrent> currents;  ///< As in the recursion, then the amplitude, then single diagrams.
  int amplitude_index = 0;  ///< Its components are those of each of the recursion's parts in turn.
  std::vector<SingleDiagram> diagrams;

  [[nodiscard]] const PlannedCurrent& amplitude() const { return currents[amplitude_index]; }
};

/// The power of g_s that all diagrams share, if they do. Formulae that read alpha_s do not count.
[[nodiscard]] std::optional<int> common_strong_power(const model::Model& model,
                                                     const process::Recursion& recursion);

}  // namespace ampforge::amplitude
