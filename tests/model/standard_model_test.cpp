#include <cmath>
#include <map>
#include <numbers>

#include "helpers.hpp"

namespace ampforge::model {
namespace {

TEST(StandardModel, HasMadGraphsDefaults) {
  const Model sm = load_model("sm");
  EXPECT_EQ(sm.particles.size(), 30);
  EXPECT_EQ(sm.alpha_s, 0.118);
  EXPECT_EQ(sm.alpha_qed, 1 / 132.507);
  EXPECT_NEAR(mass(sm, "W-"), 80.41900244575616, 1e-12);
  EXPECT_EQ(mass(sm, "t~"), 173);
  EXPECT_EQ(sm.value(particle(sm, "t").width), 1.4915);
  EXPECT_EQ(particle(sm, "c").mass, no_parameter);
  EXPECT_EQ(particle(sm, "ta-").width, no_parameter);
  EXPECT_EQ(particle(sm, "u~").colour, -3);
  EXPECT_FALSE(sm.find_particle("top"));
}

TEST(StandardModel, StrongCouplingsAreExactNumbers) {
  const Model sm = load_model("sm");
  using Expected = std::tuple<std::string, std::complex<double>, int>;
  for (const auto& [name, factor, power] :
       {Expected{"g g g", -1, 1}, Expected{"t~ t g", {0, 1}, 1}, Expected{"g g g g", {0, 1}, 2}}) {
    EXPECT_EQ(coupling(sm, name).factor, factor);
    EXPECT_EQ(coupling(sm, name).strong_power, power);
    EXPECT_TRUE(coupling(sm, name).is_number);
  }
  EXPECT_EQ(coupling(sm, "e+ e- a").strong_power, 0);
  EXPECT_FALSE(coupling(sm, "e+ e- a").is_number);
}

// The values of the couplings of MadGraph 3.5.7's sm.
TEST(StandardModel, ElectroweakCouplingsEqualMadGraphs) {
  const Model sm = load_model("sm");
  for (const auto& [name, value] : std::map<std::string, double>{{"e+ e- a", -0.3079537672443688},
                                                                 {"u~ u a", 0.20530251149624587},
                                                                 {"d~ d a", -0.10265125574812294},
                                                                 {"u~ d w+", 0.4619054347431334},
                                                                 {"t~ t h", -0.7026280699412916},
                                                                 {"b~ b h", -0.019088739472393472},
                                                                 {"ta+ ta- h", -0.007217168094136851},
                                                                 {"w- w+ a", 0.3079537672443688},
                                                                 {"w- w+ z", 0.5760883079272546},
                                                                 {"w- w+ a a", 0.09483552275999887},
                                                                 {"w- w+ z z", 0.33187773853048735},
                                                                 {"w- w- w+ w+", -0.42671326129048615},
                                                                 {"w- w+ h", 52.53234062327049},
                                                                 {"z z h", 67.54368789493009},
                                                                 {"w- w+ h h", 0.21335663064524307},
                                                                 {"z z h h", 0.27432422579382487},
                                                                 {"h h h", -190.37971548264764},
                                                                 {"h h h h", -0.7732146361014158}}) {
    EXPECT_EQ(coupling(sm, name).factor.real(), 0) << name;
    EXPECT_NEAR(coupling(sm, name).factor.imag() / value, 1, 1e-13) << name;
  }
}

TEST(StandardModel, ZCouplingsFollowFromIsospinAndCharge) {
  const Model sm = load_model("sm");
  const double cosine = mass(sm, "w+") / mass(sm, "z");
  const double sine_squared = 1 - cosine * cosine;
  const double strength = std::sqrt(4 * std::numbers::pi * sm.alpha_qed / sine_squared) / cosine;
  for (const Particle& fermion : sm.particles) {
    if (fermion.spin != 2 || fermion.pdg < 0) continue;
    const std::string name = fmt::format("{} {} z", sm.particles[fermion.anti].name, fermion.name);
    const double right = -strength * fermion.charge * sine_squared;
    EXPECT_NEAR(coupling(sm, name).factor.imag(), right + strength * (fermion.pdg % 2 == 0 ? 0.5 : -0.5),
                1e-14);
    EXPECT_NEAR(fermion.charge == 0 ? 0 : coupling(sm, name, 1).factor.imag(), right, 1e-14);
  }
}

TEST(StandardModel, CouplingsShareAnIndexOnlyIfEqualForEveryCard) {
  const Model sm = load_model("sm");
  EXPECT_EQ(&coupling(sm, "u~ u z"), &coupling(sm, "c~ c z"));
  EXPECT_EQ(&coupling(sm, "u~ d w+"), &coupling(sm, "s~ c w-"));
  EXPECT_EQ(&coupling(sm, "u~ d w+"), &coupling(sm, "ve~ e- w+"));
  const Model ckm = load_model("sm-ckm");
  EXPECT_EQ(&coupling(ckm, "u~ d w+"), &coupling(ckm, "c~ s w+"));
  EXPECT_NE(&coupling(ckm, "u~ d w+"), &coupling(ckm, "ve~ e- w+"));
  EXPECT_EQ(coupling(ckm, "u~ b w+").factor, -std::conj(coupling(ckm, "b~ u w-").factor));
}

void expect_consistent(const Model& model, const Vertex& checked) {
  double charge = 0;
  for (const int leg : checked.particles) charge += model.particles[leg].charge;
  EXPECT_NEAR(charge, 0, 1e-14) << checked.name;
  EXPECT_EQ(checked.orders[0] + checked.orders[1] + 2, checked.particles.size()) << checked.name;
  EXPECT_EQ(checked.unsupported, "");
}

TEST(StandardModel, RestrictionsKeepMadGraphsVertices) {
  for (const auto& [name, count] : std::map<std::string, int>{{"sm", 56},
                                                              {"sm-no_b_mass", 55},
                                                              {"sm-no_tau_mass", 55},
                                                              {"sm-no_masses", 54},
                                                              {"sm-c_mass", 57},
                                                              {"sm-lepton_masses", 58},
                                                              {"sm-no_widths", 56},
                                                              {"sm-ckm", 68},
                                                              {"sm-ckm_no_b_mass", 67},
                                                              {"sm-zeromass_ckm", 66},
                                                              {"sm-full", 71}}) {
    const Model model = load_model(name);
    EXPECT_EQ(model.name, name);
    EXPECT_EQ(model.vertices.size(), count) << name;
    EXPECT_TRUE(model.idle_vertices.empty());
    for (const Vertex& checked : model.vertices) expect_consistent(model, checked);
    EXPECT_EQ(load_with_card(name, model.param_card).param_card, model.param_card);
  }
}

TEST(StandardModel, IsTheTreePartOfLoopSm) {
  const Model loop = load_with_card("loop_sm-no_b_mass", load_model("sm-no_b_mass").param_card);
  EXPECT_EQ(loop.vertices.size(), 55);
  EXPECT_TRUE(loop.orders[0].has_loops);
  EXPECT_THAT(loop.param_card, HasSubstr("91.188 # MU_R"));
  EXPECT_EQ(mass(load_model("loop_sm-full"), "c"), 1.42);
  EXPECT_EQ(mass(load_model("loop_sm-no_widths"), "h"), 125);
}

TEST(StandardModel, ComplexMassesEnterTheCouplings) {
  ParamCard card("sm", {.complex_mass_scheme = true});
  card.set("mw", "80.4");
  const Model sm = card.model();
  const auto pole = [&](const char* name) {
    return std::sqrt(mass(sm, name) * std::complex(mass(sm, name), -sm.width(particle(sm, name))));
  };
  const std::complex<double> sine = std::sqrt(1.0 - std::pow(pole("w+") / pole("z"), 2));
  const std::complex<double> weak = std::complex(0.0, std::sqrt(4 * std::numbers::pi * sm.alpha_qed)) / sine;
  EXPECT_TRUE(sm.complex_mass_scheme);
  EXPECT_EQ(mass(sm, "w+"), 80.4);
  EXPECT_LT(std::abs(coupling(sm, "u~ d w+").factor - weak / std::numbers::sqrt2), 1e-14);
  EXPECT_LT(std::abs(coupling(sm, "t~ t h").factor + weak * pole("t") / pole("w+") / 2.0), 1e-14);
  EXPECT_THAT(refusal([&] { card.set("ymt", "170"); }), HasSubstr("derives ymt from mass 6 (MT)"));
  EXPECT_THAT(refusal([&] { card.set("gf", "1e-5"); }), HasSubstr("derives Gf"));
}

TEST(StandardModel, MisspeltNamesGetASuggestion) {
  EXPECT_THAT(refusal([] { return load_model("sm-no_bmass"); }), HasSubstr("did you mean 'no_b_mass'"));
  EXPECT_THAT(refusal([] { return load_model("smm"); }), HasSubstr("did you mean 'sm'"));
}

}  // namespace
}  // namespace ampforge::model
