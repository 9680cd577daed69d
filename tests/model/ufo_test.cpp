#include "toy_ufo.hpp"

namespace ampforge::model {
namespace {

TEST_F(ToyUfo, ReadsParticlesAndVertices) {
  const Model toy = load();
  EXPECT_EQ(toy.name, "toy-model");
  ASSERT_EQ(toy.particles.size(), 3);
  EXPECT_EQ(particle(toy, "t1~").charge, -2.0 / 3);
  EXPECT_EQ(particle(toy, "t1~").pdg, -1000006);
  EXPECT_EQ(particle(toy, "X").name, "x");
  EXPECT_EQ(particle(toy, "x").anti, 2);
  EXPECT_FALSE(particle(toy, "x").propagates);
  EXPECT_EQ(vertex(toy, "first").particles, (std::vector{1, 0, 2}));
  EXPECT_EQ(coupling(toy, "first").factor, 0.5);
  EXPECT_EQ(toy.orders.at(0).name, "NP");
  EXPECT_EQ(toy.alpha_qed, 0);
  EXPECT_THAT(toy.param_card, HasSubstr("QNUMBERS 9000001"));
  EXPECT_EQ(load_with_card(folder(), toy.param_card).param_card, toy.param_card);
}

TEST_F(ToyUfo, LeavesOutGhostsAndGoldstoneBosons) {
  add_vertex("ghost", "1", "SST", "Ghost");
  add_vertex("goldstone", "1", "SST", "G0");
  EXPECT_EQ(load().vertices.size(), 2);
}

TEST_F(ToyUfo, MassesMayBeGivenByName) {
  add("particles.py", "Y = Particle(9000002, 'Y', 'Y', 1, 1, 'M2', 'ZERO', '', '', 0)\n");
  const Model toy = load();
  EXPECT_EQ(mass(toy, "y"), 200);
  EXPECT_EQ(particle(toy, "y").width, no_parameter);
}

TEST_F(ToyUfo, BranchesFollowTheConfiguration) {
  add("configuration.py", "heavy = False\nscale = 3\n");
  add("particles.py", R"ufo(import configuration
if configuration.heavy:
  X.charge = 1
elif not configuration.heavy and configuration.scale > 2:
  if False: X.charge = 2
  else: X.charge = 2*configuration.scale
else:
  X.charge = 3
X.loop_particles = [[[S]]],
)ufo");
  EXPECT_EQ(particle(load(), "x").charge, 6);
}

TEST_F(ToyUfo, WithoutADefaultRestrictionNothingIsRestricted) {
  add("restrict_a_first.dat", "Block toy\n 1 1 0\n");
  add_vertex("zero", "ZERO");
  const Model toy = load();
  EXPECT_TRUE(has_vertex(toy, "first"));
  EXPECT_EQ(toy.idle_vertices.at(0).name, "zero");
}

TEST_F(ToyUfo, DefaultsHaveTheSevenDigitsOfACardAndUnitMassesStayFree) {
  add("restrict_default.dat", "Block toy\n 1 1 0.123456789\nBlock mass\n 1000006 1\nDECAY 1000006 1\n");
  ParamCard card(folder());
  card.set("mass t1", "300.123456789");
  card.set("width t1", "2");
  EXPECT_EQ(coupling(card.model(), "first").factor, 2 * 0.1234568);
  EXPECT_EQ(mass(card.model(), "t1"), 300.123456789);
}

TEST_F(ToyUfo, NumbersHaveSevenDigitsInParametersAndAllInCouplings) {
  add("parameters.py", "third = Parameter('third', 'internal', 'real', '2*0.3333333333333333 + 1')\n");
  add_vertex("parameter", "third");
  add_vertex("coupling", "0.3333333333333333");
  const Model toy = load();
  EXPECT_EQ(coupling(toy, "parameter").factor, 2 * 0.3333333 + 1);
  EXPECT_EQ(coupling(toy, "coupling").factor, 1.0 / 3);
}

TEST_F(ToyUfo, AStaleTiedEntryFollowsItsSource) {
  add("restrict_default.dat", "Block toy\n 1 1 3\n 1 2 -3\n");
  std::string card = load().param_card;
  card.replace(card.find("3 # k1"), 1, "4");
  EXPECT_EQ(coupling(load_with_card(folder(), card), "second").factor, -8.0);
  card.replace(card.find("-3 # k2"), 2, "-5");
  EXPECT_THAT(refusal([&] { return load_with_card(folder(), card); }), HasSubstr("ties it to"));
  EXPECT_THAT(refusal([&] { ParamCard(folder()).set("k2", "1"); }),
              HasSubstr("ties toy 1 2 (k2) to toy 1 1 (k1)"));
}

TEST_F(ToyUfo, TheAccordsMixingAngleFillsItsBlockOfFeynRules) {
  const std::string card = load().param_card;
  add("parameters.py", "alp = Parameter('alp', 'external', 'real', 0.1, '', 'FRALPHA', [1])\n");
  add_vertex("angle", "alp");
  EXPECT_EQ(coupling(load_with_card(folder(), card + "BLOCK ALPHA\n -0.11\n"), "angle").factor, -0.11);
}

TEST_F(ToyUfo, SplitsVerticesByOrder) {
  add("coupling_orders.py", "QCD = CouplingOrder('QCD', 0, 1)\nNP = CouplingOrder('NP', 2, 3)\n");
  add("couplings.py", "strong = Coupling('strong', 'G', {'QCD': 1})\n");
  add("vertices.py",
      "Vertex('mixed', [P.X, P.X, P.X], ['1'], [L.SST, L.SST],\n"
      " {(0,0): [C.strong, C.second], (0,1): C.first})");
  const Model toy = load();
  ASSERT_EQ(toy.vertices.size(), 4);
  EXPECT_EQ(toy.vertices[2].orders, (std::vector{1, 0}));
  EXPECT_EQ(toy.vertices[3].orders, (std::vector{0, 1}));
  EXPECT_EQ(toy.vertices[3].terms.size(), 2);
  EXPECT_EQ(toy.orders[0].expansion_order, 99);
  EXPECT_EQ(toy.orders[1].expansion_order, 2);
  EXPECT_EQ(toy.orders[1].hierarchy, 3);
}

TEST_F(ToyUfo, FindsThePowerOfTheStrongCoupling) {
  add_vertex("through_alpha", "4*cmath.pi*aS*complex(0,1)");
  add_vertex("inverse", "k1/G");
  add_vertex("no_power", "1 + aS");
  const Model toy = load();
  EXPECT_EQ(coupling(toy, "through_alpha").strong_power, 2);
  EXPECT_EQ(coupling(toy, "through_alpha").factor, std::complex<double>(0, 1));
  EXPECT_EQ(coupling(toy, "inverse").strong_power, -1);
  EXPECT_FALSE(coupling(toy, "inverse").is_number);
  EXPECT_FALSE(coupling(toy, "no_power").strong_power);
}

TEST_F(ToyUfo, WhatIsUnsupportedSpoilsOnlyItsOwnVertex) {
  add("parameters.py", "bad = Parameter('bad', 'internal', 'real', 'zeta(3)')\n");
  add("lorentz.py",
      "FF = Lorentz('FF', [1, 1, 5], 'AAA*Metric(1003,2003)')\nL4 = Lorentz('L4', [], 'P(3,4)')");
  add("particles.py", "X.propagator = Prop.X\n");
  add_vertex("unknown_function", "2*bad");
  add_vertex("infinite", "1/ZERO");
  add_vertex("form_factor", "1", "FF");
  add_vertex("missing_leg", "1", "L4");
  const Model toy = load();
  EXPECT_THAT(vertex(toy, "unknown_function").unsupported,
              HasSubstr("parameter bad: there is no function 'zeta'"));
  EXPECT_THAT(vertex(toy, "infinite").unsupported, HasSubstr("not finite"));
  EXPECT_THAT(vertex(toy, "form_factor").unsupported, HasSubstr("'AAA' is not defined"));
  EXPECT_THAT(vertex(toy, "missing_leg").unsupported, HasSubstr("no leg 4"));
  EXPECT_THAT(particle(toy, "x").unsupported, HasSubstr("custom propagator"));
  EXPECT_EQ(vertex(toy, "first").unsupported, "");
}

TEST_F(ToyUfo, RestrictionsFixZerosAndOnes) {
  add("restrict_default.dat", "Block toy\n 1 1 0\n 1 2 1\n");
  const Model toy = load();
  EXPECT_FALSE(has_vertex(toy, "first"));
  EXPECT_TRUE(toy.idle_vertices.empty());
  EXPECT_TRUE(coupling(toy, "second").is_number);
  EXPECT_TRUE(has_vertex(load_model(folder() + "-full"), "first"));
}

TEST_F(ToyUfo, NearlyZeroAndNearlyOneStayFree) {
  add("restrict_free.dat", "Block toy\n 1 1 0.000001e-99\n 1 2 9.999999e-1\n");
  const Model toy = load_model(folder() + "-free");
  EXPECT_EQ(toy.idle_vertices.at(0).name, "first");
  EXPECT_EQ(coupling(toy, "second").factor, 2.0);
  EXPECT_FALSE(coupling(toy, "second").is_number);
}

TEST_F(ToyUfo, RestrictionsTieEqualAndOppositeEntriesButNotWidths) {
  add("restrict_default.dat", "Block toy\n 1 1 3\n 1 2 -3\nBlock mass\n 9000001 100\nDECAY 9000001 2\n");
  add_vertex("negated", "-2*k2");
  const std::string card =
      "Block sminputs\n 3 0.1\nBlock mass\n 1000006 150\n"
      "DECAY 1000006 4\nDECAY 9000001 5\nBlock toy\n 1 1 7\n";
  const Model toy = load_with_card(folder(), card);
  EXPECT_EQ(coupling(toy, "second").factor, -14.0);
  EXPECT_EQ(&coupling(toy, "first"), &coupling(toy, "negated"));
  EXPECT_EQ(particle(toy, "x").mass, particle(toy, "t1").mass);
  EXPECT_EQ(toy.value(particle(toy, "x").width), 5);
  EXPECT_THAT(refusal([&] { return load_with_card(folder(), card + " 1 2 7"); }),
              AllOf(HasSubstr("ties it to toy 1 1 (k1)"), HasSubstr("toy-model-full")));
}

TEST_F(ToyUfo, AnAutomaticWidthNeedsACard) {
  const std::string card = load().param_card;
  add("restrict_default.dat", "DECAY 9000001 Auto\n");
  EXPECT_THAT(load_refusal(), HasSubstr("decay 9000001 (W2) is 'auto'"));
  add("param_default.dat", card);
  const Model toy = load();
  EXPECT_EQ(toy.value(particle(toy, "x").width), 3);
}

TEST_F(ToyUfo, IsFoundOnTheModelPath) {
  add("restrict_light.dat", "Block mass\n 1000006 50\n");
  const std::string path = "/nowhere::" + std::filesystem::path(folder()).parent_path().string();
  setenv("AMPFORGE_MODEL_PATH", path.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
  EXPECT_EQ(mass(load_model("toy-model-light"), "t1"), 50);
  EXPECT_THAT(refusal([] { return load_model("toy-modle-light"); }), HasSubstr("did you mean 'toy-model'"));
  unsetenv("AMPFORGE_MODEL_PATH");  // NOLINT(concurrency-mt-unsafe)
}

TEST_F(ToyUfo, CodeIsRefusedWithItsPlace) {
  add("lorentz.py", "for i in range(3):\n  pass\n");
  EXPECT_THAT(load_refusal(), AllOf(HasSubstr("lorentz.py:2:"), HasSubstr("never run")));
}

TEST_F(ToyUfo, CountersAndStringFormatsAreWorkedOut) {
  add("parameters.py", R"ufo(code = 1; code += 1
a = Parameter('a%d' % code, 'external', 'real', 0.25, '', 'MORE', [code]); code+=1
b = Parameter('b', 'internal', 'real', '%s*%s' % (a.name, code) + '+{1}/{0}'.format(4, 'a2'))
)ufo");
  add_vertex("formatted", "b");
  EXPECT_EQ(coupling(load(), "formatted").factor, 0.25 * 3 + 0.25 / 4);
  add("parameters.py", "c = '%5.2f' % 1\n");
  EXPECT_THAT(load_refusal(), HasSubstr("the field '%5'"));
}

TEST_F(ToyUfo, FurtherFilesCountIfTheyAreImported) {
  for (const std::string name : {"by_package", "by_vertices", "unused"}) {
    add(name + ".py", "import particles as P, couplings as C, lorentz as L\nV = Vertex('" + name +
                          "', [P.X, P.X, P.X], ['1'], [L.SST], {(0,0): C.first})\n");
  }
  add("helper.py", "while True: pass\n");
  add("__init__.py", "import vertices, helper\ntry:\n  from . import by_package\nexcept: pass  # unused\n");
  add("vertices.py", "from by_vertices import *\n");
  const Model toy = load();
  EXPECT_TRUE(has_vertex(toy, "by_package"));
  EXPECT_TRUE(has_vertex(toy, "by_vertices"));
  EXPECT_FALSE(has_vertex(toy, "unused"));
}

TEST_F(ToyUfo, CanBeAddedToAnotherModel) {
  add("parameters.py", R"ufo(top = Parameter('top', 'external', 'real', 1., '', 'MASS', [6])
MZ = Parameter('MZ', 'external', 'real', 1., '', 'Toy', [2])
)ufo");
  add_vertex("shared", "top + MZ");
  ParamCard card("sm-no_b_mass+" + folder());
  card.set("toy 2", "4");
  const Model both = card.model();
  EXPECT_EQ(both.name, "sm-no_b_mass+toy-model");
  EXPECT_EQ(mass(both, "z"), 91.188);
  EXPECT_EQ(mass(both, "b"), 0);
  EXPECT_EQ(both.particles.at(particle(both, "t1").anti).name, "t1~");
  EXPECT_EQ(coupling(both, "shared").factor, 173.0 + 4);
  EXPECT_EQ(ParamCard(card.location()).model().name, both.name);
  EXPECT_THAT(refusal([&] { return load_model(folder() + "+" + folder()); }), HasSubstr("count twice"));
  EXPECT_THAT(refusal([] { return load_model("sm+nothing"); }), HasSubstr("unknown model 'nothing'"));
}

TEST_F(ToyUfo, CallsAreNeverRun) {
  add("lorentz.py", "import os\nos.remove('particles.py')\n");
  EXPECT_THAT(load_refusal(), HasSubstr("lorentz.py:3:"));
}

TEST_F(ToyUfo, AnUndefinedNameIsPlaced) {
  add_vertex("third", "1", "SSV");
  EXPECT_THAT(load_refusal(), HasSubstr("vertices.py:5: 'SSV' is not defined in lorentz.py"));
}

TEST_F(ToyUfo, AMissingFileIsNamed) {
  std::filesystem::remove(folder() + "/couplings.py");
  EXPECT_THAT(load_refusal(), AllOf(HasSubstr("lacks the file"), HasSubstr("couplings.py")));
}

TEST_F(ToyUfo, ListsCannotNestWithoutBound) {
  add("lorentz.py", "a = 1\n");
  for (int i = 0; i < 300; ++i) add("lorentz.py", "a = [a, a]\n");
  EXPECT_THAT(load_refusal(), HasSubstr("nested deeper than 200"));
}

TEST_F(ToyUfo, StringsCannotGrowWithoutBound) {
  add("lorentz.py", "a = 'text'\n");
  for (int i = 0; i < 64; ++i) add("lorentz.py", "a = a + a\n");
  EXPECT_THAT(load_refusal(), HasSubstr("grow too long"));
}

}  // namespace
}  // namespace ampforge::model
