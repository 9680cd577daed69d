#include "process/default_order.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "process/assignments.hpp"
#include "process/selection.hpp"

namespace ampforge::process {
namespace {

constexpr int no_level = INT_MAX;

/// How weakly a model's particles couple. A vertex's level is the highest hierarchy among its orders.
struct Levels {
  std::vector<int> of_particle;  ///< The lowest level among its vertices.
  int lowest = no_level;         ///< The lowest hierarchy in use.
  int weakest = 0;               ///< The highest weighted order that one more leg can cost.

  explicit Levels(const model::Model& model) : of_particle(model.particles.size(), no_level) {
    for (std::size_t index = 0; index < model.vertices.size() + model.idle_vertices.size(); ++index) {
      const model::Vertex& vertex = vertex_at(model, static_cast<int>(index));
      int level = INT_MIN;
      for (std::size_t i = 0; i < model.orders.size(); ++i) {
        if (vertex.orders[i] == 0) continue;
        level = std::max(level, model.orders[i].hierarchy);
        lowest = std::min(lowest, model.orders[i].hierarchy);
      }
      for (const int particle : vertex.particles)
        of_particle[particle] = std::min(of_particle[particle], level);
      const int extra_legs = std::max(1, static_cast<int>(vertex.particles.size()) - 2);
      weakest = std::max(weakest, order_of(model, vertex, OrderLimit::weighted) / extra_legs);
    }
    for (int& level : of_particle) level = std::max(level, lowest);
  }
};

/// A vertex for each leg but the two that couple most strongly, and two for each required s-channel.
int estimated_order(const Levels& levels, const Definition& definition) {
  std::vector<int> legs;
  for (const auto* side : {&definition.initial, &definition.final}) {
    for (const std::vector<int>& label : *side) {
      int level = no_level;
      for (const int particle : label) level = std::min(level, levels.of_particle[particle]);
      if (level != no_level) legs.push_back(level);
    }
  }
  std::ranges::sort(legs);
  const auto sum_without_last = [&](std::ptrdiff_t count) {
    return std::ssize(legs) < 2 + count ? 0 : std::accumulate(legs.begin() + 2, legs.end() - count, 0);
  };

  std::vector<std::pair<int, int>> required;  // The order and the number of the s-channels' vertices.
  for (const std::vector<int>& particles : definition.selection.required) {
    auto& [order, count] = required.emplace_back();
    for (const int particle : particles) {
      if (levels.of_particle[particle] == no_level) continue;
      order += 2 * levels.of_particle[particle];
      count += 2;
    }
  }
  if (required.empty()) return sum_without_last(0);
  const auto [order, count] = std::ranges::min(required, {}, &std::pair<int, int>::first);
  return std::max(sum_without_last(0), order + sum_without_last(count));
}

std::optional<int> lowest_order(const DiagramSearch& search, const std::vector<Leg>& legs,
                                const Selection& selection) {
  const model::Model& model = search.model();
  if (legs.size() < 3) {
    const std::vector<int> ends = crossing_class(model, legs);
    const bool is_line = ends.size() == 2 && model.particles[ends[0]].anti == ends[1];
    return is_line && selection.required.empty() ? std::optional(0) : std::nullopt;
  }
  const Recursion recursion = search.stage(legs, selection);
  if (recursion.closings.empty()) return std::nullopt;
  return order_range(model, recursion, OrderLimit::weighted).low;
}

}  // namespace

int default_weighted_order(const DiagramSearch& search, const Definition& definition,
                           const Selection& selection, std::span<const std::vector<Leg>> subprocesses) {
  const model::Model& model = search.model();
  const Levels levels(model);
  const int estimate = estimated_order(levels, definition);
  const int gluon = particle_with_code(model, 21).value_or(-1);
  const auto strong = std::ranges::find(model.orders, "QCD", &model::CouplingOrder::name);
  const bool emits_gluons =
      gluon >= 0 && strong != model.orders.end() && levels.of_particle[gluon] == levels.lowest;

  int found = levels.weakest * static_cast<int>(definition.initial.size() + definition.final.size() - 2);
  std::set<std::vector<int>> tried;
  for (std::vector<Leg> legs : subprocesses) {
    if (found <= estimate) break;
    const auto gluons = static_cast<int>(std::erase_if(
        legs, [&](const Leg& leg) { return emits_gluons && !leg.incoming && leg.particle == gluon; }));
    // MadGraph lets the first of each set of crossings speak for all, even with required s-channels.
    if (selection.forbidden_s.empty() && !tried.insert(crossing_class(model, legs)).second) continue;
    if (const auto order = lowest_order(search, legs, selection))
      found = std::min(found, *order + (gluons > 0 ? gluons * strong->hierarchy : 0));
  }
  return std::max(found, estimate);
}

}  // namespace ampforge::process
