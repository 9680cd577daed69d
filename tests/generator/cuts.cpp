#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "core/text.hpp"
#include "generator/scales.hpp"
#include "kinematics/rambo.hpp"
#include "support/run_kernel.hpp"

namespace ampforge::generator {
namespace {

using kinematics::FourVector;
using Momenta = std::vector<FourVector>;
using FinalState = std::vector<FinalParticle>;

constexpr FinalParticle gluon{21}, up{2}, bottom{5, 4.7}, top{6, 173}, antitop{-6, 173}, photon{22};
constexpr FinalParticle electron{11}, positron{-11}, antimuon{-13}, tau{15, 1.777}, neutrino{12};

/// The assignments, separated by spaces, on top of settings with no cuts.
Settings only(const std::string& assignments) {
  Settings settings;
  const std::string all =
      "ptj=0 pta=0 ptl=0 etaj=-1 etaa=-1 etal=-1 drjj=0 drll=0 draa=0 draj=0 drjl=0 dral=0 " + assignments;
  for (const std::string_view assignment : split_words(all)) apply_setting(assignment, settings);
  return settings;
}

struct Direction {
  double pt = 0, y = 0, phi = 0;
};

Momenta momenta_of(const FinalState& state, const std::vector<Direction>& directions) {
  Momenta momenta;
  for (std::size_t i = 0; i < state.size(); ++i) {
    const auto [pt, y, phi] = directions.at(i);
    const double mt = std::hypot(pt, state[i].mass);
    momenta.push_back({mt * std::cosh(y), pt * std::cos(phi), pt * std::sin(phi), mt * std::sinh(y)});
  }
  return momenta;
}

bool passes(const std::string& assignments, const FinalState& state,
            const std::vector<Direction>& directions) {
  return Cuts(only(assignments), state).pass(momenta_of(state, directions)).literal;
}

/// Each entry is a setting and the event's value of its observable: the cut must flip there.
void expect_edges(const FinalState& state, const std::vector<Direction>& directions, bool minima,
                  const std::vector<std::pair<std::string, double>>& edges) {
  for (const auto& [name, value] : edges) {
    for (const double factor : {1 - 1e-9, 1 + 1e-9}) {
      std::string assignment = fmt::format("{}={}", name, value * factor);
      if (name.ends_with("pdg")) assignment = fmt::format("{}={{6:{}}}", name, value * factor);
      EXPECT_EQ(passes(assignment, state, directions), (factor < 1) == minima) << assignment;
    }
  }
}

double pair_mass(const Momenta& p, int i, int j) { return std::sqrt(mass_squared(p[i] + p[j]).literal()); }

TEST(Cuts, JetCutsFlipAtTheirObservables) {
  const FinalState state{gluon, up, gluon, bottom};
  const std::vector<Direction> at{{30, 0.5, 3.0}, {80, 0.8, -3.1}, {50, -2, 1}, {25, -1, 0}};
  const Momenta p = momenta_of(state, at);
  const double close = std::hypot(0.3, 2 * std::numbers::pi - 6.1);
  expect_edges(state, at, true,
               {{"ptj", 30},
                {"ptb", 25},
                {"etajmin", 0.5},
                {"etabmin", 1},
                {"drjj", close},
                {"drbj", std::sqrt(2)},
                {"mmjj", pair_mass(p, 0, 1)},
                {"xptj", 80},
                {"xptb", 25},
                {"ptj1min", 80},
                {"ptj2min", 50},
                {"ptj3min", 30},
                {"ht2min", 130},
                {"ht3min", 160},
                {"htjmin", 160},
                {"ihtmin", 185},
                {"xetamin", 0.8},
                {"deltaeta", 2.8}});
  expect_edges(state, at, false,
               {{"ptjmax", 80},
                {"etaj", 2},
                {"etab", 1},
                {"drjjmax", std::hypot(2.8, 2 * std::numbers::pi - 4.1)},
                {"mmjjmax", pair_mass(p, 1, 2)},
                {"ptj2max", 50},
                {"ht2max", 130},
                {"ihtmax", 185}});
  EXPECT_FALSE(passes("maxjetflavor=5 ptj=28", state, at));
  EXPECT_FALSE(passes("ptj4min=1", state, at));
  EXPECT_TRUE(passes("ht4min=1000", state, at));
  EXPECT_TRUE(passes("cutuse=1 ptj1min=100 ptj2min=40 ptj3min=40", state, at));
  EXPECT_FALSE(passes("cutuse=1 ptj1min=100 ptj2min=60 ptj3min=40", state, at));
  EXPECT_FALSE(passes("deltaeta=0.1", {gluon, gluon}, {{30, 1, 0}, {30, 3, 3}}));
}

TEST(Cuts, LeptonCutsFlipAtTheirObservables) {
  const FinalState state{electron, positron, antimuon, neutrino, tau};
  const std::vector<Direction> at{{40, 1, 0}, {60, -1, 2}, {20, 1.5, 0.1}, {5, 4, 1}, {15, 0, -2}};
  const Momenta p = momenta_of(state, at);
  const double all = std::sqrt(mass_squared(p[0] + p[1] + p[2] + p[3] + p[4]).literal());
  expect_edges(state, at, true,
               {{"ptl", 15},
                {"misset", 5},
                {"mmll", pair_mass(p, 0, 1)},
                {"mmnl", all},
                {"dsqrt_shat", all},
                {"drll", std::hypot(0.5, 0.1)},
                {"xptl", 60},
                {"ptl3min", 20},
                {"ptl4min", 15},
                {"ptllmin", std::sqrt(pt_squared(p[3] + p[4]).literal())}});
  expect_edges(state, at, false,
               {{"etal", 1.5}, {"missetmax", 5}, {"mmllmax", pair_mass(p, 0, 1)}, {"dsqrt_shatmax", all}});
}

TEST(Cuts, HeavyParticlesAnswerOnlyToTheirOwnCuts) {
  const FinalState state{top, antitop};
  const std::vector<Direction> at{{50, 3, 0}, {50, 1, std::numbers::pi}};
  EXPECT_TRUE(passes("maxjetflavor=6 ptj=100 etaj=1", state, at));
  const double energy = std::hypot(50, 173) * std::cosh(1);  // In the pair's rest frame.
  expect_edges(state, at, true,
               {{"ptheavy", 50},
                {"pt_min_pdg", 50},
                {"eta_min_pdg", 1},
                {"e_min_pdg", energy},
                {"mxx_min_pdg", 2 * energy}});
  expect_edges(state, at, false, {{"pt_max_pdg", 50}, {"eta_max_pdg", 3}, {"e_max_pdg", energy}});
  EXPECT_TRUE(passes("mxx_min_pdg={6:1e4} mxx_only_part_antipart={6:T}", {top, top}, at));
}

TEST(Cuts, AMinimumAboveTheMaximumExcludesTheMassesBetween) {
  for (const double pt : {30, 45, 60}) {
    EXPECT_EQ(passes("mmll=100 mmllmax=80", {electron, positron}, {{pt, 0, 0}, {pt, 0, std::numbers::pi}}),
              pt != 45);
  }
}

TEST(Cuts, DeltaRIsExactAtAnySize) {
  std::mt19937 random(1);
  std::uniform_real_distribution uniform(-1., 1.);
  for (int i = 0; i < 100; ++i) {
    const double size = std::pow(10, uniform(random) - 0.6);
    const Direction a{30, 2 * uniform(random), 3 * uniform(random)};
    const Direction b{70, a.y + size * uniform(random), a.phi + size * uniform(random)};
    const double distance = std::hypot(a.y - b.y, a.phi - b.phi);
    if (distance < 0.02) continue;
    expect_edges({bottom, photon}, {a, b}, true, {{"drab", distance}});
    expect_edges({bottom, photon}, {a, b}, false, {{"drabmax", distance}});
  }
}

TEST(Cuts, DecayProductsAreExemptButStayInTheirWindow) {
  const FinalState state{{-11, 0, true}, {12, 0, true}, gluon};
  const Momenta p = momenta_of(state, {{40, 0, 0}, {40, 0, std::numbers::pi}, {30, 1, 1}});
  const auto with = [&](const std::string& assignments, double mass) {
    return Cuts(only(assignments), state, {{24, mass, 2, 0b11}}).pass(p).literal;
  };
  EXPECT_TRUE(with("ptl=50 drjl=3", 109));
  EXPECT_FALSE(with("", 111));
  EXPECT_FALSE(with("bwcutoff=5", 69));
  EXPECT_FALSE(with("ptl=50 cut_decays=T", 80));
  EXPECT_FALSE(with("misset=50", 80));
}

TEST(Cuts, IsolationAndMergingCutsFlipAtTheirObservables) {
  const FinalState state{photon, gluon, up, electron};
  const std::vector<Direction> at{{100, 0, 0}, {10, 0.2, 0}, {50, 0, 0.3}, {40, 2, 2}};
  const double allowed = 100 * (1 - std::cos(0.3)) / (1 - std::cos(0.4));
  EXPECT_TRUE(passes(fmt::format("ptgmin=99 epsgamma={}", 60.01 / allowed), state, at));
  EXPECT_FALSE(passes(fmt::format("ptgmin=99 epsgamma={}", 59.99 / allowed), state, at));
  EXPECT_FALSE(passes("ptgmin=101 epsgamma=100", state, at));
  EXPECT_FALSE(passes("ptgmin=1 r0gamma=3 xn=0 epsgamma=0.3", {photon, electron}, {at[0], at[3]}));
  EXPECT_TRUE(passes("ptgmin=1 r0gamma=3 xn=0 epsgamma=0.3 isoem=F", {photon, electron}, {at[0], at[3]}));
  expect_edges(state, at, true,
               {{"ktdurham", 10 * std::hypot(0.2, 0.3) / 0.4}, {"dparameter=0.1 ktdurham", 10}});
}

TEST(Cuts, EqualityIgnoresFlavoursThatCutsDoNotTell) {
  const Settings defaults;
  EXPECT_TRUE(Cuts(defaults, {top, antitop, gluon}) == Cuts(defaults, {top, antitop, up}));
  EXPECT_FALSE(Cuts(defaults, {top, gluon}) == Cuts(defaults, {top, photon}));
}

TEST(Cuts, BoundsAreTightInPlainCases) {
  const Cuts cuts(Settings{}, {top, antitop, gluon, gluon});
  EXPECT_DOUBLE_EQ(cuts.min_mass_squared(0b0011), 346 * 346);
  EXPECT_DOUBLE_EQ(cuts.min_mass_squared(0b1100), 800 * (1 - std::cos(0.4)));
  EXPECT_DOUBLE_EQ(cuts.min_shat(), 386 * 386);
  EXPECT_EQ(Cuts(Settings{}, {positron, neutrino}).min_pt(1), 10);
  EXPECT_EQ(Cuts(only("mmllmax=100"), {electron, positron, gluon}).max_mass_squared(0b011), 1e4);
  EXPECT_TRUE(std::isinf(Cuts(only("xptj=1"), {top, antitop}).min_shat()));
  EXPECT_TRUE(std::isinf(Cuts(only("ptj=30 ptjmax=20"), {top, gluon}).min_shat()));
}

Momenta random_event(const FinalState& state, std::mt19937& random) {
  std::uniform_real_distribution uniform(0., 1.);
  std::vector<graph::Real> masses;
  std::vector<graph::Real> numbers;
  double energy = 20 * std::pow(30, uniform(random));
  for (const FinalParticle& particle : state) {
    masses.emplace_back(particle.mass);
    energy += particle.mass;
    for (int i = 0; i < 4; ++i) numbers.emplace_back(uniform(random));
  }
  Momenta momenta = kinematics::rambo(energy, masses, numbers).momenta;
  const double boost = std::exp(uniform(random));
  for (FourVector& p : momenta) p = boost_along_z(p, boost);
  return momenta;
}

Settings random_cuts(std::mt19937& random) {
  static const std::vector<std::string_view> choices = split_words(
      "ptj=20 ptb=15 ptl=25 pta=10 ej=60 el=40 drjj=1.5 drjl=0.8 drbj=2 drll=3.3 dral=1 mmjj=60 mmjjmax=150 "
      "mmll=50 mmllmax=90 mmllmax=20 mmnl=80 mmnlmax=200 misset=30 ptllmin=35 xptj=50 ptj2min=30 ptl1min=40 "
      "ktdurham=30 ptgmin=20 ptl2min=20 htjmin=90 ihtmin=120 ht2min=70 ptheavy=60 cutuse=1 ptj1min=45 "
      "dsqrt_shat=150 "
      "dsqrt_shatmax=700 "
      "pt_min_pdg={6:40} mxx_min_pdg={6:400} dynamical_scale_choice=1 dynamical_scale_choice=4 scalefact=2");
  std::string assignments;
  for (int i = 0; i < 4; ++i) assignments += fmt::format("{} ", choices[random() % choices.size()]);
  return only(assignments);
}

void expect_within_bounds(const Settings& settings, const Cuts& cuts, const Momenta& p) {
  constexpr double rounding = 1e-6;
  FourVector all{};
  for (int i = 0; i < std::ssize(p); ++i) {
    EXPECT_GE(std::sqrt(pt_squared(p[i]).literal()) + rounding, cuts.min_pt(i));
    all += p[i];
  }
  for (unsigned subset = 1; subset < 1U << p.size(); ++subset) {
    FourVector sum{};
    for (const int i : members_of(subset)) sum += p[i];
    EXPECT_GE(mass_squared(sum).literal() + rounding, cuts.min_mass_squared(subset));
    EXPECT_LE(mass_squared(sum).literal() - rounding, cuts.max_mass_squared(subset));
  }
  const ScaleBounds bounds = scale_bounds(settings, cuts, std::sqrt(mass_squared(all).literal()));
  const double scale = event_scales(settings, p, cuts.masses()).mu_r.literal();
  EXPECT_GE(scale + rounding, bounds.lowest.mu_r.literal());
  EXPECT_LE(scale - rounding, bounds.highest.mu_r.literal());
}

TEST(Cuts, BoundsHoldForEveryEventThatPasses) {
  std::mt19937 random(2);
  int passed = 0;
  for (const FinalState& state : {FinalState{gluon, up},
                                  {positron, neutrino},
                                  {top, antitop, gluon},
                                  {electron, positron, photon},
                                  {gluon, gluon, bottom},
                                  {tau, neutrino, up, gluon}}) {
    for (int card = 0; card < 60; ++card) {
      const Settings settings = random_cuts(random);
      const Cuts cuts(settings, state);
      for (int event = 0; event < 30; ++event) {
        const Momenta p = random_event(state, random);
        if (!cuts.pass(p).literal) continue;
        ++passed;
        expect_within_bounds(settings, cuts, p);
      }
    }
  }
  EXPECT_GT(passed, 2000);
}

TEST(Cuts, KernelsAgreeWithTheHost) {
  const FinalState state{gluon, up, gluon, positron};
  const Cuts cuts(only("ptj=10 etaj=2 drjj=0.8 drjl=1.2 ptj2min=20 deltaeta=0.5 el=10"), state);
  std::mt19937 random(3);
  testing::Columns inputs(4 * state.size());
  std::vector<double> expected;
  for (int event = 0; event < 300; ++event) {
    const Momenta momenta = random_event(state, random);
    auto column = inputs.begin();
    for (const FourVector& p : momenta) {
      for (const graph::Real& component : {p.e, p.x, p.y, p.z}) column++->push_back(component.literal());
    }
    expected.push_back(cuts.pass(momenta).literal ? 1 : 0);
  }
  EXPECT_GT(std::ranges::count(expected, 1), 10);
  graph::Trace trace;
  Momenta traced;
  for (int i = 0; i < 16; i += 4) {
    traced.push_back(
        {trace.input(0, i), trace.input(0, i + 1), trace.input(0, i + 2), trace.input(0, i + 3)});
  }
  trace.output(1, 0, select(cuts.pass(traced), 1, 0));
  for (const backend::Target target : backend::available_targets()) {
    EXPECT_EQ(testing::run_kernel(trace.kernel(), target, inputs, 1)[0], expected) << name(target);
  }
}

TEST(Scales, FollowTheirDefinitions) {
  const FinalState state{top, antitop};
  const Momenta p = momenta_of(state, {{50, 3, 0}, {50, 1, std::numbers::pi}});
  const std::vector<double> masses{173, 173};
  const double mt = std::hypot(50, 173);
  const double et = mt * std::cosh(1) * 50 / std::hypot(50, mt * std::sinh(1));
  const std::map<int, double> expected{{1, 2 * et}, {2, 2 * mt}, {3, mt}, {4, 2 * mt * std::cosh(1)}};
  for (const auto& [choice, value] : expected) {
    const Scales scales = event_scales(
        only(fmt::format("dynamical_scale_choice={} scalefact=3 fixed_fac_scale2=T dsqrt_q2fact2=7", choice)),
        p, masses);
    EXPECT_NEAR(scales.mu_r.literal(), 3 * value, 1e-9);
    EXPECT_NEAR(scales.mu_f[0].literal(), 3 * value, 1e-9);
    EXPECT_EQ(scales.mu_f[1].literal(), 7);
  }
}

}  // namespace
}  // namespace ampforge::generator
