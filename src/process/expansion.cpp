#include "process/expansion.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "process/decay_choices.hpp"
#include "process/default_order.hpp"
#include "process/diagrams.hpp"
#include "process/selection.hpp"

// NOLINTBEGIN(misc-no-recursion): decays nest, to a bounded depth.
namespace ampforge::process {
namespace {

/// The ends of colour lines that hang together. The products of a colourless particle are apart from them.
int colour_ends(const model::Model& model, std::span<const Leg> legs, std::span<const SharedRecipe> decays) {
  int ends = 0;
  for (std::size_t i = 0; i < legs.size(); ++i) {
    const int colour = std::abs(model.particles[legs[i].particle].colour);
    if (colour == 1) continue;
    if (i < decays.size() && decays[i]) {
      ends +=
          colour_ends(model, std::span(decays[i]->legs).subspan(1), std::span(decays[i]->decays).subspan(1));
    } else {
      ends += colour == 3 ? 1 : 2;
    }
  }
  return ends;
}

/// Fast refusal of what would take hours: the colour basis grows as the factorial of this count.
void check_colour_size(const model::Model& model, std::span<const Leg> legs,
                       std::span<const SharedRecipe> decays = {}) {
  constexpr int max_colour_lines = 8;
  if (const int ends = colour_ends(model, legs, decays); ends > 2 * max_colour_lines)
    throw InputError("it has {} gluons and quark pairs, and the limit is {}", (ends + 1) / 2,
                     max_colour_lines);
}

void check_chain_size(const model::Model& model, const Recipe& recipe) {
  if (const std::size_t legs = stable_legs(recipe).size(); legs > max_legs)
    throw InputError("it has {} particles after its decays, and the limit is {}", legs, max_legs);
  check_colour_size(model, recipe.legs, recipe.decays);
  for (std::size_t i = 0; i < recipe.legs.size(); ++i) {
    if (!recipe.decays[i] && std::ranges::count(recipe.legs[i].helicities, auxiliary_helicity) > 0)
      throw InputError("the polarisation A is only for a particle that decays");
  }
}

/// With the overall orders and the model's own limits on its orders.
Selection bounded_selection(const model::Model& model, const Definition& definition,
                            const std::vector<OrderLimit>& overall) {
  constexpr int unlimited = 99;
  Selection selection = definition.selection;
  selection.limits.insert(selection.limits.end(), overall.begin(), overall.end());
  for (int order = 0; order < std::ssize(model.orders); ++order) {
    const int limit = model.orders[order].expansion_order;
    const bool is_lifted = std::ranges::count(definition.selection.limits, OrderLimit{order}) > 0;
    if (limit > 0 && limit < unlimited && !is_lifted) selection.limits.push_back({order, INT_MIN, limit});
  }
  return selection;
}

/// As in MadGraph, the first subprocess with diagrams sets the leading order for all.
void make_absolute(const DiagramSearch& search, std::span<const std::vector<Leg>> subprocesses,
                   Selection& selection) {
  for (const std::vector<Leg>& legs : subprocesses) {
    if (selection.relative.empty()) return;
    const Recursion recursion = search.stage(legs, selection);
    if (recursion.closings.empty()) continue;
    for (const OrderLimit& limit : std::exchange(selection.relative, {})) {
      const int leading = 2 * order_range(search.model(), recursion, limit.order).low;
      selection.squared.push_back({limit.order, limit.low == INT_MIN ? INT_MIN : limit.low + leading,
                                   limit.high == INT_MAX ? INT_MAX : limit.high + leading});
    }
  }
}

std::string missing_diagrams(const model::Model& model, const Definition& definition) {
  const Selection& selection = definition.selection;
  const bool selects =
      !selection.forbidden.empty() || !selection.forbidden_s.empty() || !selection.required.empty();
  const bool has_orders = definition.names_orders || !definition.overall.empty();
  return fmt::format("has no diagrams at tree level in the model {}; check its charges, flavours{} and {}",
                     model.name, selects ? ", required and forbidden particles" : "",
                     has_orders ? "coupling orders" : "spins");
}

}  // namespace

void refuse_without_diagrams(const model::Model& model, const Definition& definition) {
  throw InputError("process '{}' {}", definition.text, missing_diagrams(model, definition));
}

std::vector<Expanded> Expander::expand(const Definition& definition) {
  std::vector<Expanded> all;
  try {
    all = expand(definition, definition.overall, false);
  } catch (const InputError& error) {
    throw InputError("process '{}': {}", definition.text, error.what());
  }
  if (all.empty()) refuse_without_diagrams(model_, definition);
  return all;
}

std::vector<Expanded> Expander::expand(const Definition& definition, const std::vector<OrderLimit>& overall,
                                       bool is_decay) {
  std::vector<Stage> own = stages(definition, overall, is_decay);
  if (own.empty() && is_decay)
    throw InputError("the decay '{}' {}", definition.text, missing_diagrams(model_, definition));
  std::set<int> present;
  for (const Stage& stage : own) {
    for (const Leg& leg : stage.recipe.legs) present.insert(leg.particle);
  }
  std::vector<std::vector<Expanded>> written;
  for (const Definition& decay : definition.decays) {
    std::vector<Expanded> decays = expand(decay, overall, true);
    std::erase_if(decays, [&](const Expanded& one) { return !present.contains(parent_of(one)); });
    if (!decays.empty()) written.push_back(std::move(decays));
  }

  std::vector<Expanded> all;
  for (Stage& stage : own) {
    if (!is_decay) stage.recipe.overall = overall;
    for (const DecayChoice& choice : decay_choices(stage.recipe.legs, written))
      all.push_back(combine(stage, choice.decays, choice.symmetry_factor));
    check_subprocess_count(all.size());
  }
  return all;
}

std::vector<Expander::Stage> Expander::stages(const Definition& definition,
                                              const std::vector<OrderLimit>& overall, bool is_decay) {
  const std::vector<std::vector<Leg>> subprocesses = assignments(model_, definition, conserved_);
  for (const std::vector<Leg>& legs : subprocesses) check_colour_size(model_, legs);
  Selection selection = bounded_selection(model_, definition, overall);
  if (!definition.names_orders && overall.empty() && (is_decay || definition.initial.size() == 2)) {
    const int highest = default_weighted_order(search_, definition, selection, subprocesses);
    selection.limits.insert(selection.limits.begin(), {OrderLimit::weighted, INT_MIN, highest});
  }
  make_absolute(search_, subprocesses, selection);
  auto shared = std::ranges::find_if(selections_, [&](const auto& known) { return *known == selection; });
  if (shared == selections_.end())
    shared = selections_.insert(shared, std::make_shared<Selection>(selection));

  const bool crosses = selection.forbidden_s.empty() && selection.required.empty();
  std::map<std::vector<int>, double> counts;
  std::vector<Stage> found;
  for (const std::vector<Leg>& legs : subprocesses) {
    std::vector<int> key = crossing_class(model_, legs);
    if (!crosses)
      std::ranges::copy(crossing_class(model_, std::span(legs).first(definition.initial.size())),
                        std::back_inserter(key));
    const auto [count, is_new] = counts.try_emplace(std::move(key));
    if (is_new) count->second = count_diagrams(search_.stage(legs, selection));
    if (count->second > 0) found.push_back({{legs, *shared}, count->second});
  }
  return found;
}

Expanded Expander::combine(const Stage& stage, const std::vector<const Expanded*>& decays, double symmetry) {
  Recipe recipe = stage.recipe;
  recipe.symmetry_factor = symmetry;
  std::vector<int> identity{
      0, static_cast<int>(std::ranges::find(selections_, recipe.selection) - selections_.begin())};
  std::vector<int> content;
  double diagrams = stage.diagrams;
  for (std::size_t i = 0; i < decays.size(); ++i) {
    const Leg& leg = recipe.legs[i];
    recipe.decays.push_back(decays[i] != nullptr ? decays[i]->recipe : nullptr);
    identity.insert(identity.end(), {leg.particle, decays[i] != nullptr ? decays[i]->identity : -1,
                                     static_cast<int>(leg.helicities.size())});
    identity.insert(identity.end(), leg.helicities.begin(), leg.helicities.end());
    if (decays[i] != nullptr) diagrams *= decays[i]->diagrams;
    content.push_back(decays[i] != nullptr ? decays[i]->content : -1 - leg.particle);
  }
  check_chain_size(model_, recipe);
  std::sort(content.begin() + 1, content.end());
  content.insert(content.begin(), {1, static_cast<int>(std::min<double>(stage.diagrams, INT_MAX))});
  return {std::make_shared<Recipe>(std::move(recipe)), number(identity), number(content), diagrams};
}

int Expander::number(const std::vector<int>& key) {
  return numbers_.try_emplace(key, numbers_.size()).first->second;
}

}  // namespace ampforge::process
// NOLINTEND(misc-no-recursion)
