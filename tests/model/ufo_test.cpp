#include "helpers.hpp"

namespace ampforge::model {
namespace {

/// A toy model in the manner of Python 2, to which each test adds.
class ToyUfo : public testing::Test {
 protected:
  ToyUfo() {
    add("function_library.py", R"ufo(__date__ = "today"
import cmath
from object_library import all_functions, Function
twice = Function(name = 'twice', arguments = ('z'), expression = '2*z')
)ufo");
    add("parameters.py", R"ufo(""" A docstring
with 'quotes' and # signs """
from object_library import (all_parameters,
                            Parameter)
print "loading"
ZERO = Parameter(name = 'ZERO', nature = 'internal', type = 'real', value = '0.0', texname = '0')
aS = Parameter('aS', 'external', 'real', 0.1, '\\alpha', 'SMINPUTS', [3])
M1 = Parameter('M1', 'external', 'real', 100., '', 'MASS', [1000006])
M2 = Parameter('M2', 'external', 'real', 200., '', 'MASS', [9000001])
W1 = Parameter('W1', 'external', 'real', 2, '', 'DECAY', [1000006])
W2 = Parameter('W2', 'external', 'real', 3, '', 'DECAY', [9000001])
k1 = Parameter('k1', 'external', 'real', 0.25, '', 'Toy', [1, 1]); k2 = Parameter('k2', 'external', 'real', 0.5, '', 'Toy', [1, 2])
G = Parameter('G', 'internal', 'real', '2*cmath.sqrt(aS)*' \
              "cmath.sqrt(cmath.pi)")
)ufo");
    add("particles.py", R"ufo(from __future__ import division
import parameters as Param
try:
	import propagators as Prop
except ImportError, error:
	raise error
S = Particle(1000006, 'Stop', 'Stop~', 1, 3, Param.M1, Param.W1, 'S', 'S', 2/3)
S__tilde__ = S.anti()
X = Particle(9000001, u'X', 'X', 5, 1, Param.M2, Param.W2, 'X', 'X', 0, propagating = False)
Ghost = Particle(82, 'gh', 'gh~', -1, 8, Param.ZERO, Param.ZERO, '', '', 0)
G0 = Particle(250, 'G0', 'G0', 1, 1, Param.M2, Param.ZERO, '', '', 0, GoldstoneBoson = True)
S.counterterm = {(1,0,0): CT.unread}
)ufo");
    add("lorentz.py",
        "SST = Lorentz(name = 'SST', spins = [1, 1, 5], structure = 'P(1003,1)*' + 'P(2003,2)')\n");
    add("couplings.py", "");
    add("vertices.py", "from . import particles as P\nimport couplings as C, lorentz as L\n");
    add_vertex("first", "twice(k1)");
    add_vertex("second", "2*k2");
  }

  void add(const std::string& file, const std::string& text) const {
    scratch_.append("toy-model/" + file, text);
  }

  void add_vertex(const std::string& name, const std::string& value, const std::string& lorentz = "SST",
                  const std::string& third = "X") const {
    add("couplings.py", fmt::format("{0} = Coupling('{0}', '{1}', {{'np': 1}})\n", name, value));
    add("vertices.py", fmt::format("Vertex('{0}', [P.S__tilde__, P.S, P.{2}], ['Identity(1,2)'], [L.{1}], "
                                   "{{(0,0): C.{0}}})\n",
                                   name, lorentz, third));
  }

  [[nodiscard]] std::string folder() const { return scratch_.path() / "toy-model"; }
  [[nodiscard]] Model load() const { return load_model(folder()); }
  [[nodiscard]] std::string load_refusal() const {
    return refusal([&] { return load(); });
  }

 private:
  Scratch scratch_;
};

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

TEST_F(ToyUfo, RunningCouplingsAreRefused) {
  add("running.py", "");
  EXPECT_THAT(load_refusal(), HasSubstr("running couplings are not supported"));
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
  EXPECT_EQ(coupling(toy, "no_power").factor, 1.1);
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
  EXPECT_THAT(vertex(toy, "form_factor").unsupported, HasSubstr("form factor"));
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
