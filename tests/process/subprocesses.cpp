#include "process/subprocesses.hpp"

#include <gtest/gtest.h>

#include <set>

#include "core/text.hpp"
#include "process/diagrams.hpp"
#include "support/input_error.hpp"

namespace ampforge::process {
namespace {

const model::Model& standard_model() {
  static const model::Model model = model::load_model("sm");
  return model;
}

Recursion single(std::string_view text) {
  return single_subprocess(standard_model(), parse_process(standard_model(), text));
}

std::vector<Group> grouped(std::string_view text) {
  return group_subprocesses(standard_model(), parse_process(standard_model(), text));
}

/// The members of each group, written as the process string orders them.
std::set<std::set<std::string>> members_of(std::string_view text) {
  std::set<std::set<std::string>> groups;
  for (const Group& group : grouped(text)) {
    std::set<std::string> members;
    for (const Subprocess& member : group.members) {
      std::vector<Leg> legs = group.recursion.legs;
      for (std::size_t i = 0; i < legs.size(); ++i) legs[member.positions[i]].particle = member.particles[i];
      EXPECT_TRUE(members.insert(describe(standard_model(), legs)).second);
    }
    groups.insert(members);
  }
  return groups;
}

TEST(Diagrams, AreAsManyAsMadGraphFinds) {
  const std::string table = read_text(AMPFORGE_TEST_DATA "/me/processes.tsv");
  const std::vector<std::string_view> lines = split_lines(table);
  ASSERT_GT(lines.size(), 2);
  for (const std::string_view line : std::span(lines).subspan(2)) {
    const std::string_view from_process = line.substr(line.find('\t') + 1);
    const Recursion recursion = single(from_process.substr(0, from_process.find('\t')));
    const std::optional<double> expected = parse_number(split_words(line).back());
    EXPECT_EQ(count_diagrams(recursion), expected) << line;
    EXPECT_EQ(static_cast<double>(list_diagrams(recursion).size()), expected) << line;
  }
}

TEST(Diagrams, FollowTheCouplingOrders) {
  // A gluon, a photon or a Z, each in the t- or the u-channel.
  for (const auto& [orders, count] : {std::pair{"", 2},
                                      {"QED=2", 6},
                                      {"qed <= 2", 6},
                                      {"QED=1", 2},
                                      {"QCD=0", 4},
                                      {"QED==2", 4},
                                      {"QED>0", 4},
                                      {"QCD=2", 6},
                                      {"WEIGHTED=3", 2}}) {
    EXPECT_EQ(count_diagrams(single(std::string("u u > u u ") + orders)), count) << orders;
  }
}

TEST(Diagrams, OfADecayHaveEveryOrder) {
  EXPECT_EQ(count_diagrams(single("z > b b~ b b~")), 36);
  EXPECT_EQ(count_diagrams(grouped("z > b b~ b b~").at(0).recursion), 36);
  EXPECT_EQ(count_diagrams(single("z > b b~ b b~ QED=1")), 8);
}

TEST(Process, IsReadAsPeopleTypeIt) {
  for (const char* text : {"e+ e- > w+ w-", "  E+\te->W+  W-\r\n", "-11 11 > 24 -24"})
    EXPECT_EQ(describe(standard_model(), single(text).legs), "e+ e- > w+ w-");
}

TEST(Process, IsRefusedWithItsCause) {
  for (const auto& [text, cause] : {
           std::pair{"", "no process is given"},
           {"g g t t~", "'>' is missing"},
           {"g g g > t t~", "one or two particles"},
           {"g g >", "too few"},
           {"z > h", "too few"},
           {"g g > t tt~", "did you mean 't~'"},
           {"g g > t t~ QDC=2", "no coupling order 'QDC'"},
           {"g g > t t~ QED=", "whole number"},
           {"g g > t t~ QED=>2", "cannot limit"},
           {"g g > t t~ [QCD]", "loop corrections"},
           {"g g > t t~ QCD=0", "no diagrams"},
           {"g g > h", "no diagrams"},
           {"e+ e- > e+ mu-", "no diagrams"},
           {"g g > g g g g g g g g", "the limit is"},
           {"e+ e- > a a a a a a a a a a a", "the limit is"},
       }) {
    const std::string process = text;
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, cause, testing::input_error([&] { grouped(process); }));
  }
}

TEST(Groups, JoinEqualMatrixElementsAndBothBeamAssignments) {
  EXPECT_EQ(members_of("p p > t t~"),
            (std::set<std::set<std::string>>{{"g g > t t~"},
                                             {"u u~ > t t~", "d d~ > t t~", "s s~ > t t~", "c c~ > t t~",
                                              "u~ u > t t~", "d~ d > t t~", "s~ s > t t~", "c~ c > t t~"}}));
}

TEST(Groups, KeepDifferentChargesApart) {
  EXPECT_EQ(members_of("p p > z"),
            (std::set<std::set<std::string>>{{"u u~ > z", "c c~ > z", "u~ u > z", "c~ c > z"},
                                             {"d d~ > z", "s s~ > z", "d~ d > z", "s~ s > z"}}));
}

TEST(Groups, HoldEachSubprocessOnce) {
  // 81 elastic ones, 4 of g g > q q~, and each of the 8 q q~ going to g g or to 3 other flavours.
  std::size_t count = 0;
  for (const auto& group : members_of("p p > j j")) count += group.size();
  EXPECT_EQ(count, 81 + 4 + 8 * 4);
}

TEST(SymmetryFactor, CountsOnlyFinalParticles) {
  EXPECT_EQ(single("g g > g g g u u u~ u~").symmetry_factor, 24);
}

}  // namespace
}  // namespace ampforge::process
