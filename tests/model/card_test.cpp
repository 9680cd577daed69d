#include <rapidcheck.h>

#include "core/text.hpp"
#include "helpers.hpp"

namespace ampforge::model {
namespace {

std::string changed_card() { return read_text(AMPFORGE_TEST_DATA "/model/sm_changed.dat"); }

std::string edited_card(const std::string& from, const std::string& to) {
  std::string card = changed_card();
  return card.replace(card.find(from), from.size(), to);
}

std::string card_refusal(const std::string& card) {
  return refusal([&] { return load_with_card("sm", card); });
}

TEST(Card, SetsInputsAndRederivesTheRest) {
  const Model sm = load_with_card("sm", changed_card());
  EXPECT_EQ(mass(sm, "t"), 172.5);
  EXPECT_NEAR(mass(sm, "w+"), 79.82436, 1e-5);
  EXPECT_EQ(sm.alpha_s, 0.13);
  EXPECT_EQ(coupling(sm, "g g g").factor, -1.0);
  EXPECT_NEAR(std::abs(coupling(sm, "t~ t h").factor / coupling(sm, "b~ b h").factor), 163 / 2.8, 1e-12);
  EXPECT_THAT(sm.param_card, HasSubstr(" 24 79.8243"));
}

TEST(Card, ZerosRemoveMassesWidthsAndVertices) {
  EXPECT_EQ(particle(load_with_card("sm", edited_card("4.750000e+00", "0")), "b").mass, no_parameter);
  EXPECT_EQ(particle(load_with_card("sm", edited_card("1.330000e+00", "0.")), "t").width, no_parameter);
  const Model sm = load_with_card("sm", edited_card("2.800000e+00", "0"));
  EXPECT_FALSE(has_vertex(sm, "b~ b h"));
  ASSERT_EQ(sm.idle_vertices.size(), 1);
  EXPECT_EQ(sm.idle_vertices[0].name, "b~ b h");
}

TEST(Card, AccidentallyEqualCouplingsAndMassesStayApart) {
  const Model sm = load_with_card("sm", edited_card("2.800000e+00", "1.75"));
  EXPECT_EQ(coupling(sm, "b~ b h").factor, coupling(sm, "ta+ ta- h").factor);
  EXPECT_NE(&coupling(sm, "b~ b h"), &coupling(sm, "ta+ ta- h"));
}

TEST(Card, SpellingAndHarmlessExtrasChangeNothing) {
  const std::string expected = load_with_card("sm", changed_card()).param_card;
  std::string windows = "\xEF\xBB\xBF";
  for (const char c : changed_card()) windows += c == '\n' ? "\r\n\r\n" : std::string(1, c == ' ' ? '\t' : c);
  for (const std::string& card :
       {windows, lowercase(changed_card()), edited_card("1.725000e+02", "+1.725D2"),
        edited_card("Block YUKAWA", "BLOCK yukawa # Q= 91.2"), changed_card() + "Block mass\n 6 172.5\n 1 0",
        changed_card() + "BLOCK QNUMBERS 99\n 1 0\n 2 1",
        changed_card() + "BLOCK SMINPUTS\n 4 91.2\nXSECTION 13000 2212 2212 2 6 -6\n 0 0 0 1 1 0 5.0 x"}) {
    EXPECT_EQ(load_with_card("sm", card).param_card, expected);
  }
}

TEST(Card, AFixedEntryNamesTheRestrictionThatFreesIt) {
  EXPECT_THAT(card_refusal(edited_card("0.000000e+00", "0.105")),
              AllOf(HasSubstr("card.dat:5: mass 13 (MM)"), HasSubstr("use the model sm-lepton_masses")));
  EXPECT_THAT(card_refusal(changed_card() + "Block wolfenstein\n 1 0.2"), testing::EndsWith("sm-ckm"));
  EXPECT_THAT(card_refusal(changed_card() + "Block mass\n 4 1.5\n 11 0.1"), testing::EndsWith("sm-full"));
}

TEST(Card, FaultsAreNamed) {
  for (const auto& [card, message] : std::vector<std::pair<std::string, std::string>>{
           {edited_card("    6 1.725000e+02", ""), "lacks mass 6 (MT)"},
           {"", "and 7 more"},
           {changed_card() + "Block mass\n 6 175", "175 here but 172.5 on line 4"},
           {edited_card("Block YUKAWA", "Block YUKAVA"), "did you mean 'yukawa'"},
           {changed_card() + "Block mass\n 66 175", "no parameter mass 66"},
           {changed_card() + "Block mass\n 2 0.002", "zero for u under every restriction"},
           {edited_card("1.330000e+00", "Auto"), "decay 6 (WT) is 'auto'"},
           {edited_card("1.330000e+00", "-1"), "negative"},
           {edited_card("1.725000e+02", "172,5"), "'172,5' is no number"},
           {edited_card("1.725000e+02", "nan"), "'nan' is no number"},
           {edited_card("1.725000e+02", ""), "card.dat:4: expected a code and a number"},
           {edited_card("DECAY 23", "DECAI 23"), "expected 'BLOCK name' or 'DECAY code width'"},
           {edited_card("1.279000e+02", "10"), "MW of model sm is no finite real number"},
           {edited_card("1.300000e-01", "-0.1"), "aS is -0.1"}}) {
    EXPECT_THAT(card_refusal(card), HasSubstr(message));
  }
}

TEST(Card, OversizedFilesAreRefusedUnread) {
  const Scratch scratch;
  scratch.append("card.dat", "");
  resize_file(scratch.path() / "card.dat", 65U << 20U);
  EXPECT_THAT(refusal([&] { return load_model("sm", scratch.path() / "card.dat"); }), HasSubstr("64 MiB"));
}

TEST(Card, WrittenCardsHoldEveryBit) {
  EXPECT_TRUE(rc::check([] {
    const double top = *rc::gen::inRange(1, 1'000'000) / 997.0;
    const Model first = load_with_card("sm", edited_card("1.725000e+02", fmt::format("{}", top)));
    RC_ASSERT(mass(load_with_card("sm", first.param_card), "t") == top);
  }));
}

}  // namespace
}  // namespace ampforge::model
