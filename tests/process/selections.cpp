#include <gtest/gtest.h>

#include <functional>
#include <set>

#include "process/diagram_layout.hpp"
#include "process/search.hpp"
#include "standard_model.hpp"

namespace ampforge::process {
namespace {

/// A diagram, whatever its cut.
struct Sketch {
  std::set<std::pair<Subset, int>> lines;  ///< Seen from the first leg.
  std::multiset<int> vertices;
  int weak_order = 0;
  std::set<int> s_channels;
  std::set<int> flavours;  ///< Of all propagators, as PDG codes without sign.

  auto operator<=>(const Sketch&) const = default;
};

std::multiset<Sketch> sketches(const Recursion& recursion, const model::Model& model = standard_model()) {
  const auto weak =
      std::ranges::find(model.orders, "QED", &model::CouplingOrder::name) - model.orders.begin();
  std::multiset<Sketch> all;
  for (const DiagramParts& parts : list_diagram_parts(recursion)) {
    Sketch sketch{{}, {parts.vertices.begin(), parts.vertices.end()}};
    for (const int vertex : parts.vertices) sketch.weak_order += model.vertices[vertex].orders[weak];
    for (const int index : parts.propagators) {
      const auto [subset, particle] = recursion.s_channel(model, recursion.currents[index]);
      sketch.lines.emplace(subset, particle);
      sketch.flavours.insert(std::abs(model.particles[particle].pdg));
      if (!recursion.is_t_channel(subset)) sketch.s_channels.insert(model.particles[particle].pdg);
    }
    all.insert(std::move(sketch));
  }
  return all;
}

TEST(Selections, KeepWhatAFilterOnAllDiagramsKeeps) {
  using Filter = std::function<bool(const Sketch&)>;
  const auto has = [](const Sketch& sketch, int pdg) { return sketch.s_channels.contains(pdg); };
  const std::multiset<Sketch> all = sketches(single("u d~ > u d~ b b~ QED=99"));
  for (const auto& [text, keeps] : std::vector<std::pair<std::string, Filter>>{
           {"u d~ b b~", [](const Sketch& s) { return s.weak_order == 0; }},
           {"u d~ b b~ QED==2", [](const Sketch& s) { return s.weak_order == 2; }},
           {"u d~ b b~ QCD>0", [](const Sketch& s) { return s.weak_order < 4; }},
           {"u d~ b b~ QED^2==6", [](const Sketch& s) { return s.weak_order > 0; }},
           {"u d~ b b~ QED^2<=-2", [](const Sketch& s) { return s.weak_order <= 2; }},
           {"u d~ b b~ / z t QED=4",
            [](const Sketch& s) { return !s.flavours.contains(23) && !s.flavours.contains(6); }},
           {"u d~ b b~ $$ w+ g QED=4", [&](const Sketch& s) { return !has(s, 24) && !has(s, 21); }},
           {"u d~ b b~ $$ w- $ z QED=4", [&](const Sketch& s) { return !has(s, -24); }},
           {"w+ z | h > u d~ b b~ QED=4",
            [&](const Sketch& s) { return (has(s, 24) && has(s, 23)) || has(s, 25); }},
           {"w+ > u d~ b b~ QED=2", [&](const Sketch& s) { return has(s, 24) && s.weak_order == 2; }},
       }) {
    std::multiset<Sketch> expected;
    std::ranges::copy_if(all, std::inserter(expected, expected.end()), keeps);
    const Recursion recursion = single("u d~ > " + text);
    EXPECT_FALSE(expected.empty()) << text;
    EXPECT_TRUE(sketches(recursion) == expected) << text;
    EXPECT_TRUE(sketches(build_recursion(standard_model(), recursion.recipe, 3)) == expected) << text;
  }
}

TEST(Selections, SplitTheAmplitudeOnlyWhereSquaredOrdersNeedIt) {
  using Pairs = std::vector<std::pair<int, int>>;
  EXPECT_EQ(single("u u~ > d d~ QED^2==2").interferences, (Pairs{{0, 1}}));
  EXPECT_EQ(single("u u~ > d d~ QED^2<=2").interferences, (Pairs{{0, 0}, {0, 1}}));
  EXPECT_EQ(single("u u~ > d d~ QED^2>0").interferences, (Pairs{{0, 1}, {1, 1}}));
  EXPECT_EQ(single("u u~ > d d~ QED^2<=4").parts, 1);
  EXPECT_EQ(single("u u~ > d d~ QED==2").parts, 1);
}

TEST(Selections, VetoOnlySChannelsOfTheNamedCharge) {
  EXPECT_EQ(single("e+ e- > e+ e- $ z").vetoed, (std::vector<Resonance>{{0b1100, particle_named("z")}}));
  EXPECT_EQ(single("u d~ > e+ ve $ w+").vetoed.size(), 1);
  EXPECT_TRUE(single("u d~ > e+ ve $ w-").vetoed.empty());
}

TEST(DecayChains, HoldTheirResonancesInEveryDiagram) {
  const Recursion chain = single("g g > t t~ g, (t > b w+{0}, w+ > e+ ve)");
  EXPECT_EQ(describe(standard_model(), chain.legs), "g g > b e+ ve t~ g");
  EXPECT_EQ(chain.resonances,
            (std::vector<Resonance>{{0b11100, particle_named("t")}, {0b11000, particle_named("w+")}}));
  std::vector<int> parents;
  for (const Leg& leg : chain.legs) parents.push_back(leg.parent);
  EXPECT_EQ(parents, (std::vector{-1, -1, 0, 1, 1, -1, -1}));
  EXPECT_EQ(count_diagrams(chain), 16);
  for (const Sketch& sketch : sketches(chain)) {
    for (const auto& [subset, particle] : chain.resonances)
      EXPECT_TRUE(sketch.lines.contains({subset, particle}));
  }
}

TEST(Groups, HaveMembersWithTheirOwnFlavoursInside) {
  const model::Model& model = standard_model();
  for (const Group& group : grouped("define w = w+ w-; p p > w j, w > j j")) {
    const std::vector<std::vector<int>> currents = member_currents(model, group);
    for (std::size_t i = 0; i < group.members.size(); ++i) {
      Recursion renamed = group.recursion;
      for (std::size_t k = 0; k < currents[i].size(); ++k) renamed.currents[k].particle = currents[i][k];
      std::multiset<std::set<std::pair<Subset, int>>> expected;
      std::multiset<std::set<std::pair<Subset, int>>> found;
      const Recursion own = build_recursion(model, group.members[i].recipe);
      for (const Sketch& sketch : sketches(own)) expected.insert(sketch.lines);
      for (const Sketch& sketch : sketches(renamed)) found.insert(sketch.lines);
      EXPECT_EQ(found, expected);
      EXPECT_EQ(own.resonances.at(0).particle, group.members[i].resonances.at(0));
    }
  }
}

TEST(IdleVertices, CountAsDiagramsButStayOutOfAmplitudes) {
  model::Model model = standard_model();
  const auto idle = std::ranges::find_if(model.vertices, [](const model::Vertex& vertex) {
    return std::ranges::count(vertex.particles, particle_named("g")) == 3;
  });
  model.idle_vertices.push_back(*idle);
  model.vertices.erase(idle);
  const Recursion active = single_subprocess(model, parse_process(model, "g g > t t~"));
  EXPECT_EQ(count_diagrams(active), 2);
  EXPECT_EQ(count_diagrams(DiagramSearch(model, Vertices::all).chain(active.recipe)), 3);
}

TEST(Diagrams, AreFoundOnceWithVerticesOfManyLegs) {
  // With a vertex of each size, a scalar has every tree: Schroeder's fourth problem, OEIS A000311.
  model::Model model{.particles = {{.name = "s", .pdg = 99}}, .orders = {{"QED"}}};
  for (int legs = 3; legs <= 7; ++legs)
    model.vertices.push_back({.particles = std::vector(legs, 0), .orders = {legs - 2}});
  for (const auto& [text, trees] :
       {std::pair{"s s > 2s", 4}, {"s s > 3s", 26}, {"s > 5s", 236}, {"s s > 5s", 2752}}) {
    const std::multiset<Sketch> all = sketches(single_subprocess(model, parse_process(model, text)), model);
    EXPECT_EQ(all.size(), trees);
    EXPECT_EQ(std::set(all.begin(), all.end()).size(), trees);
  }
}

TEST(Drawings, HaveNoCrossingLines) {
  const auto side = [](const DrawnLine& line, Spot spot) {
    return (line.to.x - line.from.x) * (spot.y - line.from.y) -
           (line.to.y - line.from.y) * (spot.x - line.from.x);
  };
  const auto straddles = [&](const DrawnLine& a, const DrawnLine& b) {
    return side(a, b.from) * side(a, b.to) < -1e-12;
  };
  for (const char* text : {"g g > t t~ g g g", "g g > 4g", "t > b e+ ve a a",
                           "g g > t t~ g, (t > b w+, w+ > e+ ve), t~ > b~ w-"}) {
    const Recursion recursion = single(text);
    int crossings = 0;
    for (const DiagramParts& diagram : list_diagram_parts(recursion)) {
      const std::vector<DrawnLine> lines = lay_out(standard_model(), recursion, diagram);
      ASSERT_EQ(lines.size(), recursion.legs.size() + diagram.propagators.size());
      for (const DrawnLine& a : lines)
        crossings += static_cast<int>(std::ranges::count_if(
            lines, [&](const DrawnLine& b) { return straddles(a, b) && straddles(b, a); }));
    }
    EXPECT_EQ(crossings, 0) << text;
  }
}

}  // namespace
}  // namespace ampforge::process
