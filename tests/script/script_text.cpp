#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "script/card_text.hpp"
#include "script/commands.hpp"
#include "script/run_card.hpp"
#include "script/scan.hpp"
#include "script/scan_values.hpp"
#include "support/input_error.hpp"

namespace ampforge::script {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::input_error;

std::vector<std::string> placed_commands(std::string_view text) {
  std::vector<std::string> lines;
  for (const Command& command : split_commands(text, "s"))
    lines.push_back(command.place + " " + command.text);
  return lines;
}

TEST(Commands, AreJoinedCutAndPlaced) {
  EXPECT_THAT(placed_commands("a 1 ; b # c; d\r\n\r\n  e \\\n   f \\ # why\n g;;\n# h \\\ni\n\tj"),
              ElementsAre("s:1 a 1", "s:1 b", "s:3 e f g", "s:8 j"));
}

TEST(Commands, QuotesHoldAWordButPrimesDoNot) {
  EXPECT_THAT(split_commands("output \"my #1; run\" -f", "s").at(0).words(),
              ElementsAre("output", "my #1; run", "-f"));
  EXPECT_THAT(placed_commands("generate p p > z' # the z' alone"), ElementsAre("s:1 generate p p > z'"));
}

TEST(ScanValues, FollowPython) {
  EXPECT_THAT(scan_values(" [170, 1.75e2, -3,]"), ElementsAre(170, 175, -3));
  EXPECT_THAT(scan_values("1, 2"), ElementsAre(1, 2));
  EXPECT_THAT(scan_values("range(3)"), ElementsAre(0, 1, 2));
  EXPECT_THAT(scan_values("list(range(10, 0, -4))"), ElementsAre(10, 6, 2));
  EXPECT_THAT(scan_values("[2**-i * 4 for i in range(3)]"), ElementsAre(4, 2, 1));
  EXPECT_THAT(scan_values("[-2**2, 2**3**2, 7/2, 7//2, -7%3, 1-2-3, (1+2)*3]"),
              ElementsAre(-4, 512, 3.5, 3, 2, -4, 9));
  EXPECT_THAT(scan_values("[10*a+b for a in (1,2) for b in range(4) if 0 < b <= a or b == 3]"),
              ElementsAre(11, 13, 21, 22, 23));
  EXPECT_THAT(scan_values("[1]*2 + [math.sqrt(16), round(0.126, 2)]"), ElementsAre(1, 1, 4, 0.13));
}

TEST(ScanValues, RefuseAllElse) {
  const auto refusal = [](const std::string& text) {
    return input_error([&] { static_cast<void>(scan_values(text)); });
  };
  EXPECT_THAT(refusal("[open('card.dat')]"), HasSubstr("is not expected"));
  EXPECT_THAT(refusal("np.linspace(0, 1, 5)"), HasSubstr("no module 'np'"));
  EXPECT_THAT(refusal("range(0, 1, 0.1)"), HasSubstr("whole numbers"));
  EXPECT_THAT(refusal("172"), HasSubstr("a list"));
  EXPECT_THAT(refusal("[]"), HasSubstr("no values"));
  EXPECT_THAT(refusal("[1/0]"), HasSubstr("infinite"));
  EXPECT_THAT(refusal("[1 2]"), HasSubstr("'2' is not expected"));
  EXPECT_THAT(refusal("[1, 2"), HasSubstr("in the scan"));
  EXPECT_THAT(refusal("range(10**9)"), HasSubstr("100000 values"));
  EXPECT_THAT(refusal(std::string(5000, '(') + "1" + std::string(5000, ')')), HasSubstr("too deeply"));
}

TEST(Scan, CombinesInTheOrderOfMadGraphsCard) {
  model::ParamCard card("sm");
  card.set("wt", "scan:[1, 2]");
  card.set("ymt", "scan1:[10, 20, 30]");
  card.set("mt", "scan1:[100, 200, 300]");
  const Scan scan(card);
  std::vector<double> sums(scan.points);
  for (std::size_t point = 0; point < scan.points; ++point) {
    for (const ScannedEntry& entry : scan.entries) sums[point] += entry.at(point);
  }
  EXPECT_THAT(sums, ElementsAre(111, 112, 221, 222, 331, 332));
  card.set("mh", "scan1:[1]");
  EXPECT_THAT(input_error([&] { static_cast<void>(Scan(card)); }), HasSubstr("equally many"));
}

TEST(Scan, NamesRunsAndTablesAsMadGraphDoes) {
  EXPECT_EQ(next_scan_run("run_09"), "run_10");
  EXPECT_EQ(next_scan_run("top"), "top_scan_02");
  EXPECT_EQ(next_scan_run("top_scan_02"), "top_scan_03");
  EXPECT_EQ(scan_table_name("run_01", "run_03"), "scan_run_0[1-3].txt");
  EXPECT_EQ(scan_table_name("run_01", "run_11"), "scan_run_[01-11].txt");
}

TEST(Cards, AreToldByTheirContents) {
  EXPECT_EQ(kind_of_card("# a decay block\n 10 = NEVENTS ! block"), CardKind::run);
  EXPECT_EQ(kind_of_card("# nevents\nBlock MASS\n 6 173"), CardKind::param);
  EXPECT_EQ(kind_of_card("set max_weight_ps_point 400\ndecay t > w+ b\nlaunch"), CardKind::madspin);
  EXPECT_EQ(kind_of_card("change mode LO\nlaunch\nset mt 170"), CardKind::reweight);
  EXPECT_EQ(kind_of_card("! Pythia\nMain:numberOfEvents = -1"), CardKind::shower);
  EXPECT_EQ(kind_of_card("<slha>\nblock mass\n</slha>"), CardKind::banner);
  EXPECT_EQ(kind_of_card("some words"), CardKind::unknown);
}

TEST(RunCard, KeepsItsOtherLinesAndReadsBack) {
  RunCard card("# mine\n 20 = PTJ ! a = b\n nn23lo1 = pdlabel\n", "card");
  card.set("ptj", "35", "s:1");
  card.set("pdlabel", "lhapdf", "s:2");
  card.set("lhc", "13.6", "s:3");
  EXPECT_THAT(card.text(), ::testing::StartsWith("# mine\n  35 = PTJ ! a = b\n  lhapdf = pdlabel\n"));
  EXPECT_FALSE(has_run_entry(card.text(), "pdlabel1"));
  card.set("no_parton_cut", "", "s:4");
  const generator::Settings again = RunCard(card.text(), "card").settings();
  EXPECT_EQ(again.ebeam2, 6800);
  EXPECT_EQ(again.pdlabel2, "lhapdf");
  EXPECT_EQ(again.ptj, 0);
  EXPECT_EQ(again.etal, -1);
  EXPECT_EQ(again.dynamical_scale_choice, -1);
}

}  // namespace
}  // namespace ampforge::script
