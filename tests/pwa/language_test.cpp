#include <fstream>

#include "helpers.hpp"

namespace ampforge::pwa {
namespace {

std::string expanded(const std::string& text) {
  Warnings warnings;
  std::string result;
  for (const Line& line : expand_script(text, "test.cfg", warnings)) {
    if (line.keyword != "define") result += line.text() + ";";
  }
  return result;
}

const std::string one_wave = "reaction R gamma p eta pi0\nsum R S\namplitude R::S::a Uniform\n";

TEST(Language, DefinesReachEveryLineAndTheFirstWins) {
  EXPECT_EQ(expanded("x A::B [A]\ndefine A 1 B\ndefine A 3\ndefine B\nA A"), "x 1 [A];A 1;");
}

TEST(Language, LoopsAdvanceTogetherAndNest) {
  EXPECT_EQ(expanded("loop A 0 0\nloop A 1 C\ndefine D 3 4\nloop B D\nloop C 5 6\nx A B\ny A"),
            "x 1 3;x 5 4;x 6 4;y A;");
}

TEST(Language, FilesAsPeopleSaveThem) { EXPECT_EQ(expanded("\r\n #c\r\nx\ta::b  c # note\r\n"), "x a b c;"); }

TEST(Language, ConstrainedAmplitudesShareValueAndFlags) {
  const Configuration configuration = parse_configuration(
      "initialize R::S::c cartesian 1 0 real\ninitialize R::S::a polar 2 0 fixed\n" + one_wave +
          "amplitude R::S::b Uniform\namplitude R::S::c Uniform\nconstrain R::S::c R::S::b\nconstrain "
          "R::S::b R::S::a\n"
          "parameter unused 1",
      "test.cfg");
  ASSERT_EQ(configuration.variables.size(), 2);
  EXPECT_EQ(configuration.variables[0].value, 2);
  EXPECT_TRUE(configuration.variables[0].fixed);
  EXPECT_TRUE(configuration.reactions[0].amplitudes[1].is_real);
}

TEST(Language, ThreeIdenticalParticlesGetAllOrderingsAndAWarning) {
  const std::string text = "reaction R gamma p pi0 pi0 pi0\nsum R S\namplitude R::S::a Uniform\n";
  EXPECT_EQ(model_of(text).configuration().reactions[0].amplitudes[0].orderings.size(), 6);
  EXPECT_THAT(model_of(text).warnings(), ::testing::ElementsAre(HasSubstr("AmpTools differs")));
  EXPECT_TRUE(model_of(text + "permute R::S::a 0 1 3 4 2\npermute R::S::a 0 1 4 2 3").warnings().empty());
}

TEST(Language, ABadLineIsNamedWithItsCause) {
  for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
           {"amplitud R::S::a Uniform", "did you mean 'amplitude'"},
           {"amplitude R::T::a Uniform", "no sum 'T'"},
           {"amplitude R::S::a BreitWinger 1 1 0 2 3", "did you mean 'BreitWigner'"},
           {"amplitude R::S::a BreitWigner [m] 1 0 2 3", "no parameter line declares [m]"},
           {"amplitude R::S::a BreitWigner 1 1 0 2 4", "needs particle 4"},
           {"amplitude R::S::a BreitWigner 1,3 1 0 2 3", "ambiguous"},
           {"amplitude R::S::a Zlm 0 0 1 1 polAngle 0.3", "must be a number"},
           {"amplitude R::S::a Zlm 0 0 1 1 [x] 0.3\nparameter x 1", "not the parameter [x]"},
           {"amplitude R::S::a Vec_ps_refl 1 0 0 1 1 0 0.3 0.1 0.1 0 0", "OmegaDalitz"},
           {"amplitude R::S::a b1piAngAmp 0 2 1 1 0 1 1 -1", "polFraction"},
           {"initialize R::S::a cartesian 1 1 real", "needs 0"},
           {"initialize R::S::b cartesian 1 1", "no amplitude R::S::b"},
           {"permute R::S::a 0 1 2 2", "each index"},
           {"scale R::S::a", "found 3 arguments"},
           {"datafile R x.root", "obsolete"},
           {"loop A A B\nsum R A", "among its own values"},
           {"sum R A B\nloop A 1 2\nloop B 1 2 3", "equally many"}}) {
    const std::string text = one_wave + line;
    EXPECT_THAT(input_error([&] { model_of(text); }),
                ::testing::AllOf(HasSubstr("test.cfg:4: "), HasSubstr(cause)));
  }
}

TEST(Language, AFileThatIncludesItselfIsRefused) {
  testing::ScratchFolder folder;
  const std::filesystem::path path = folder.write("a.cfg", "include " + (folder.path() / "a.cfg").string());
  EXPECT_THAT(input_error([&] { static_cast<void>(read_configuration(path)); }),
              HasSubstr("includes itself"));
}

TEST(Language, AFitFileOfAmpToolsGivesItsFittedValues) {
  const InDataFolder place("fit");
  EXPECT_EQ(read_configuration("plain.fit").variables[0].value, 127.344007883378);
}

}  // namespace
}  // namespace ampforge::pwa
