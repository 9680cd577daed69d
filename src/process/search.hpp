#pragma once

#include <unordered_map>

#include "process/recipe.hpp"

namespace ampforge::process {

/// Join::vertex counts on from Model::vertices into Model::idle_vertices.
[[nodiscard]] const model::Vertex& vertex_at(const model::Model& model, int index);

/// Amplitudes need only the active vertices. MadGraph's counts and default orders see the idle ones too.
enum class Vertices : std::uint8_t { active, all };

/// Where diagrams are cut.
struct Cut {
  int fermion_weight = 1;     ///< In finding the middle, a fermion counts for this many bosons.
  bool at_first_leg = false;  ///< For a decay in a chain.
};

/// Finds diagrams among a model's vertices.
class DiagramSearch {
 public:
  DiagramSearch(const model::Model& model, Vertices vertices);

  /// The diagrams of one production or decay that the selection keeps, apart from its `relative` orders.
  [[nodiscard]] Recursion stage(const std::vector<Leg>& legs, const Selection& selection, Cut cut = {}) const;
  /// The diagrams of a stage together with those of its decays.
  [[nodiscard]] Recursion chain(const SharedRecipe& recipe, int fermion_weight = 1) const;

  [[nodiscard]] const model::Model& model() const { return model_; }

 private:
  class Run;
  struct Opening {
    int vertex;
    int open_leg;
  };
  /// What a set of particles can become.
  struct Entry {
    std::vector<Opening> openings;  ///< The vertices that have just one more leg.
    int room = 0;                   ///< How many more branches some vertex would take.
  };

  const model::Model& model_;
  std::unordered_map<std::uint64_t, Entry> entries_;  ///< By the hash of the set.
};

}  // namespace ampforge::process
