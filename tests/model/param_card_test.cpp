#include "helpers.hpp"

namespace ampforge::model {
namespace {

TEST(ParamCard, TakesMadGraphsSpellings) {
  const ParamCard defaults("sm");
  for (const char* what : {"mt", "MT", "mdl_mt", "mass 6", "MASS mt", "mass t", "mass -6"}) {
    ParamCard card = defaults;
    card.set(what, "1.725d2");
    EXPECT_EQ(mass(card.model(), "t"), 172.5) << what;
    card.set(what, "default");
    EXPECT_EQ(card.text(), defaults.text());
  }
  EXPECT_TRUE(defaults.knows("Width"));
  EXPECT_TRUE(defaults.knows("mw"));
  EXPECT_FALSE(defaults.knows("nevents"));
}

TEST(ParamCard, KeepsOpenEntriesThroughItsText) {
  ParamCard card("sm");
  card.set("decay all", "Auto");
  card.set("mh", "scan:[120, 130]");
  ParamCard again("sm");
  again.read(card.text(), "card");
  EXPECT_EQ(again.text(), card.text());
  EXPECT_EQ(std::ranges::count(again.entries(), "auto", &ParamCard::Entry::open), 4);
  EXPECT_THAT(refusal([&] { return again.model(); }), HasSubstr("mass 25 (MH) is 'scan:[120, 130]'"));
  EXPECT_EQ(mass(again.provisional_model(), "h"), 125);
}

TEST(ParamCard, KeepsWhatIsMeantForOtherPrograms) {
  ParamCard card("sm");
  card.set_decay_table(6, {{1, {5, 24}}});
  card.set("yukawa scale", "173");
  card.read(card.text() + "BLOCK MODSEL # Spectrum\n 1 1\n", "card");
  EXPECT_THAT(card.text(),
              AllOf(HasSubstr("# WT\n  1.00000000e+00 2 5 24\n"), HasSubstr("BLOCK yukawa Q= 173\n"),
                    HasSubstr("BLOCK MODSEL # Spectrum\n 1 1\n")));
}

TEST(ParamCard, ARefusalNamesTheRemedyAndChangesNothing) {
  ParamCard card("sm");
  const std::string before = card.text();
  for (const auto& test : std::vector<std::array<std::string, 3>>{
           {"mass 24", "80", "derives MW from sminputs 1 (aEWM1), sminputs 2 (Gf), mass 23 (MZ)"},
           {"mc", "1.5", "use the model sm-c_mass"},
           {"width 15", "auto", "use the model sm-lepton_masses"},
           {"mass 2", "0.002", "zero under every restriction"},
           {"mass 66", "1", "has no entry '66'"},
           {"yukava 6", "1", "did you mean 'yukawa'"},
           {"ymtauu", "1", "did you mean 'ymtau'"},
           {"mass all", "auto", "only a width can be automatic"},
           {"wt", "auto@NLO", "leading order"},
           {"wt", "-1", "negative"}}) {
    EXPECT_THAT(refusal([&] { card.set(test[0], test[1]); }), HasSubstr(test[2]));
  }
  card.set("mc", "0");
  EXPECT_EQ(card.text(), before);
}

}  // namespace
}  // namespace ampforge::model
