#include <algorithm>

#include "generator/given_process.hpp"

namespace ampforge::invariants {
namespace {

using amplitude::Precision;

class Kernels : public ::testing::TestWithParam<const char*> {
 protected:
  GivenProcess process{GetParam(), "sm"};
  std::vector<Point> points = process.points(19);
};

INSTANTIATE_TEST_SUITE_P(MatrixElement, Kernels,
                         ::testing::Values("g g > t t~ g", "u u~ > u u~ g QED=2", "e+ e- > w+ w- h"));

TEST_P(Kernels, AgreeForEveryStrategyWithAndWithoutSelection) {
  const Numbers expected = process(points, {.strategy = Strategy{.tabled = false}});
  for (const Strategy& strategy :
       {Strategy{.tabled = false, .block_helicities = 1}, Strategy{.tabled = true},
        Strategy{.tabled = true, .block_helicities = 1, .fused_colours = 1, .squares_per_task = 1},
        Strategy{.tabled = true, .block_helicities = 8, .fused_colours = 6, .wave_blocks = 3},
        Strategy{
            .tabled = true, .fused_colours = 1, .recomputed_legs = 2, .fermion_weight = 2, .regular = true},
        Strategy{.tabled = true, .block_helicities = 2, .wave_blocks = 64, .fused_nodes = 8'000},
        Strategy{.tabled = true, .fermion_weight = 8, .inlined_legs = 2, .regular = true}}) {
    for (const bool selects : {false, true})
      expect_close(process(points, {{.selects = selects}, strategy}), expected, 1e-11);
  }
}

TEST_P(Kernels, AgreeWithTheInterpreterForAnyBatchSize) {
  const Numbers expected = process(points, {.target = backend::Target::interpreter});
  for (const backend::Target target : backend::available_targets()) {
    if (target == backend::Target::interpreter) continue;
    SCOPED_TRACE(name(target));
    for (const bool tabled : {false, true}) {
      const Way way{.strategy = Strategy{.tabled = tabled}, .target = target};
      expect_close(process(points, way), expected, 1e-11);
      expect_close(process({points.back()}, way), {expected.back()}, 1e-11);
    }
  }
}

TEST(MatrixElement, MixedPrecisionRedoesOnlyTheUnstablePoints) {
  const GivenProcess process("g g > b b~");
  constexpr int grazing = 21;
  std::vector<Point> points(37, process.points(1)[0]);
  points[grazing][2] = process.on_shell(2, 3e-2, 4e-2, std::sqrt(600.0 * 600 - 4.7 * 4.7 - 25e-4));
  points[grazing][3] = process.on_shell(3, -3e-2, -4e-2, -points[grazing][2].z);
  const Numbers exact = process(points);
  for (const backend::Target target : backend::available_targets()) {
    for (const bool tabled : {false, true}) {
      const Results mixed =
          process.evaluate(points, {{.precision = Precision::mixed}, Strategy{.tabled = tabled}, target});
      expect_close(mixed.values, exact, 1e-5);
      EXPECT_EQ(std::ranges::count(mixed.unstable, 1), 1);
      EXPECT_EQ(mixed.unstable[grazing], 1);
      EXPECT_GT(std::abs(mixed.values[0] / exact[0] - 1), 1e-12) << "a stable point was done in f64";
    }
  }
}

/// Draws one point this often, with evenly spread random numbers, so that frequencies are exact to 1 / draws.
constexpr int draws = 2000;

template <class Choice, class Weight>
void expect_frequencies(const std::vector<Choice>& drawn, std::size_t choices, const Weight& weight_of) {
  std::map<Choice, double> frequencies;
  for (const Choice& choice : drawn) frequencies[choice] += 1.0 / draws;
  EXPECT_EQ(frequencies.size(), choices);
  double total = 0;
  for (const auto& entry : frequencies) total += weight_of(entry.first);
  for (const auto& [choice, frequency] : frequencies)
    EXPECT_NEAR(frequency, weight_of(choice) / total, 1.01 / draws) << ::testing::PrintToString(choice);
}

Results draw_often(const GivenProcess& process, const Point& point, bool tabled) {
  return process.evaluate({draws, point}, {{.selects = true}, Strategy{.tabled = tabled}});
}

TEST(MatrixElement, DrawsGluonsAsParkeAndTaylorSay) {
  const GivenProcess process("g g > g g g");
  // No invariant is small, so every choice turns up.
  const Point p{{600, 0, 0, 600},
                {600, 0, 0, -600},
                process.on_shell(2, 0, 288, 84),
                process.on_shell(3, 320, 0, -240),
                process.on_shell(4, -320, -288, 156)};
  const Real energy = (p[2].e + p[3].e + p[4].e) / 2;
  const Point point{{energy, 0, 0, energy}, {energy, 0, 0, -energy}, p[2], p[3], p[4]};
  const auto invariant = [&](std::size_t i, std::size_t j) { return dot(point[i], point[j]).literal(); };

  for (const bool tabled : {false, true}) {
    const Results results = draw_often(process, point, tabled);
    expect_frequencies(results.helicities, 20, [&](const std::vector<int>& helicities) {
      std::array<std::vector<std::size_t>, 2> by_outgoing_sign;
      for (std::size_t leg = 0; leg < 5; ++leg)
        by_outgoing_sign[(helicities[leg] > 0) == (leg < 2) ? 0 : 1].push_back(leg);
      const std::vector<std::size_t>& pair = by_outgoing_sign[by_outgoing_sign[0].size() == 2 ? 0 : 1];
      return pair.size() == 2 ? std::pow(invariant(pair[0], pair[1]), 4) : 0;
    });
    expect_frequencies(results.flows, 24, [&](const amplitude::ColourTags& tags) {
      double weight = 1;
      for (std::size_t i = 0; i < 5; ++i) {
        for (std::size_t j = 0; j < 5; ++j) {
          if (tags[i][i < 2 ? 1 : 0] == tags[j][j < 2 ? 0 : 1]) weight /= invariant(i, j);
        }
      }
      return weight;
    });
  }
}

TEST(MatrixElement, DrawsLeftHandedFermionsForTheW) {
  const GivenProcess process("u d~ > e+ ve g");
  const Point p = process.points(1)[0];
  expect_frequencies(draw_often(process, p, false).helicities, 2, [&](const std::vector<int>& helicities) {
    EXPECT_EQ(std::vector(helicities.begin(), helicities.end() - 1), (std::vector{-1, 1, 1, -1}));
    // A gluon of positive helicity leaves <d~ ve>, the two legs of negative outgoing helicity.
    return square(helicities[4] > 0 ? dot(p[1], p[3]) : dot(p[0], p[2])).literal();
  });
}

TEST(MatrixElement, DrawsTheHelicitiesOfAMassiveVector) {
  const GivenProcess process("t > b w+", "sm-no_b_mass");
  const Results results = draw_often(process, process.points(1)[0], false);
  std::vector<int> of_w;
  for (const std::vector<int>& helicities : results.helicities) of_w.push_back(helicities[2]);
  const auto share = [&](int helicity) {
    return static_cast<double>(std::ranges::count(of_w, helicity)) / draws;
  };
  EXPECT_NEAR(share(0), 1 / (1 + 2 * std::pow(process.mass(2) / process.mass(0), 2)), 2.0 / draws);
  EXPECT_EQ(share(1), 0);
}

}  // namespace
}  // namespace ampforge::invariants
