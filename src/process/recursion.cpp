#include "process/recursion.hpp"

#include <algorithm>

#include "process/search.hpp"
#include "process/selection.hpp"

// NOLINTBEGIN(misc-no-recursion): decays nest, to a bounded depth.
namespace ampforge::process {
namespace {

/// Joins the recursions of a production and of its decays into one.
class Splicer {
 public:
  Splicer(const DiagramSearch& search, int fermion_weight)
      : search_(search), fermion_weight_(fermion_weight) {}

  Recursion run(const Recipe& recipe) {
    whole_.legs = stable_legs(recipe);
    whole_.currents.resize(whole_.legs.size());
    const Recursion production = add_stage(recipe, -1);
    if (!vanishes_) whole_.closings = production.closings;
    whole_.parts = production.parts;
    whole_.interferences = production.interferences;
    drop_unused_currents(whole_);
    return std::move(whole_);
  }

 private:
  /// Appends a stage's currents. Returns its recursion, whose closings then refer to the appended ones.
  Recursion add_stage(const Recipe& recipe, int parent) {
    Recursion stage = search_.stage(recipe.legs, *recipe.selection, {fermion_weight_, parent >= 0});
    vanishes_ = vanishes_ || stage.closings.empty();
    std::vector<int> indices;
    for (std::size_t leg = 0; leg < recipe.legs.size(); ++leg) {
      if (leg == 0 && parent >= 0) {
        indices.push_back(0);  // No current holds the particle that decays.
      } else if (recipe.decays[leg]) {
        indices.push_back(add_decay(*recipe.decays[leg], recipe.legs[leg]));
      } else {
        whole_.legs[next_leg_].parent = parent;
        whole_.currents[next_leg_] = {1U << next_leg_, stage.currents[leg].particle};
        indices.push_back(next_leg_++);
      }
    }
    for (const Current& local : std::span(stage.currents).subspan(recipe.legs.size())) {
      Current current = local;
      current.subset = 0;
      for (Join& join : current.joins) {
        for (int& branch : join.currents) {
          if (branch == Join::open) continue;
          branch = indices[branch];
          current.subset |= whole_.currents[branch].subset;
        }
      }
      indices.push_back(static_cast<int>(whole_.currents.size()));
      whole_.currents.push_back(std::move(current));
    }
    for (Closing& closing : stage.closings)
      closing = {indices[closing.current], indices[closing.amputated], closing.part};
    return stage;
  }

  /// Returns the index of the current that stands for the decayed leg.
  int add_decay(const Recipe& decay, const Leg& leg) {
    const int resonance = static_cast<int>(whole_.resonances.size());
    whole_.resonances.emplace_back();
    const Subset before = 1U << next_leg_;
    const Recursion stage = add_stage(decay, resonance);
    Current current{.subset = (1U << next_leg_) - before,
                    .particle = leg.particle,
                    .helicities = leg.helicities,
                    .decays = true};
    for (const Closing& closing : stage.closings)
      std::ranges::copy(whole_.currents[closing.amputated].joins, std::back_inserter(current.joins));
    whole_.resonances[resonance] = {current.subset, current.particle};
    whole_.currents.push_back(std::move(current));
    return static_cast<int>(whole_.currents.size()) - 1;
  }

  const DiagramSearch& search_;
  int fermion_weight_;
  Recursion whole_;
  int next_leg_ = 0;
  bool vanishes_ = false;  ///< Some stage has no diagram.
};

}  // namespace

Recursion DiagramSearch::chain(const SharedRecipe& recipe, int fermion_weight) const {
  Recursion recursion = Splicer(*this, fermion_weight).run(*recipe);
  limit_orders(model_, recursion, recipe->overall);
  for (const Current& current : recursion.currents) {
    if (!current.vetoed) continue;
    const Resonance vetoed = recursion.s_channel(model_, current);
    if (std::ranges::count(recursion.vetoed, vetoed) == 0) recursion.vetoed.push_back(vetoed);
  }
  recursion.symmetry_factor = recipe->symmetry_factor;
  recursion.recipe = recipe;
  return recursion;
}

Recursion build_recursion(const model::Model& model, const SharedRecipe& recipe, int fermion_weight) {
  return DiagramSearch(model, Vertices::active).chain(recipe, fermion_weight);
}

}  // namespace ampforge::process
// NOLINTEND(misc-no-recursion)
