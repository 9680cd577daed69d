#include "process/subprocesses.hpp"

#include <gtest/gtest.h>

#include <set>

#include "process/diagrams.hpp"
#include "standard_model.hpp"

namespace ampforge::process {
namespace {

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
