#include <gtest/gtest.h>

#include "process/listing.hpp"
#include "standard_model.hpp"
#include "support/input_error.hpp"

namespace ampforge::process {
namespace {

std::string table_of(std::string_view text) {
  return diagram_table(standard_model(),
                       list_subprocesses(standard_model(), parse_processes(standard_model(), text)));
}

TEST(Process, IsReadAsPeopleTypeIt) {
  for (const auto& [plain, typed] : {
           std::pair{"e+ e- > w+ w-", "  E+\te->W+  W-\r\n"},
           {"e+ e- > w+ w-", "generate -11 11 > 24 -24 ;"},
           {"p p > t t~ j j", "P P>T T~ 2J"},
           {"u u~ > d d~ QED^2==2", "u u~ > d d~ aEW == 1"},
           {"u u~ > d d~ QED<=2", "u u~ > d d~ @7 ew = 2"},
           {"e+ e- > z | a > mu+ mu-", "e+ e->z|a>mu+ mu-"},
           {"e+ e- > z | a > mu+ mu-", "Define V = Z|A; e+ e- > v > mu+ mu-"},
           {"e+ e- > e+ e- / a $$ z", "e+ e- > e+ e- $ $ z/a"},
           {"e+ e- > w+ w- / ve", "e+ e- > w+ w- / ve~"},
           {"e+ e- > w+{T} w-{0}", "e+ e- > W+{+1,-1} W-{0}"},
           {"g g > t t~, (t > b w+, w+ > e+ ve)", "g g>t t~,(t>b w+,(w+>e+ ve)),"},
           {"g g > t t~, t > b e+ ve / h, t~ > b~ w-", "g g > t t~, (t > b e+ ve) / h, (t~ > b~ w-)"},
           {"define q = u d; q q > q q", "define q p / g c s u~ d~ c~ s~; q q > 2q"},
       }) {
    EXPECT_EQ(table_of(typed), table_of(plain)) << typed;
  }
}

TEST(Process, IsRefusedWithItsCause) {
  std::string deep = "g g > t t~";
  for (int level = 0; level < 100; ++level) deep += ", (t > t g";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"", "no process is given"},
           {"g g t t~", "'>' is missing"},
           {"g g g > t t~", "one or two particles"},
           {"g g >", "too few"},
           {"z > h", "too few"},
           {"g g > t t~ > b w+ > e+ ve", "too many '>'"},
           {"g g > t t~~", "did you mean 't~'"},
           {"g g > tt~", "did you mean 't t~'"},
           {"g g > t 66", "PDG code 66"},
           {"g g > t t~ / z0", "did you mean 'z'"},
           {"g g > t t~ /", "a particle is missing"},
           {"g g / z > t t~", "after the final particles"},
           {"g g > t | t~", "only for required s-channels"},
           {"define v = z | a; e+ e- > v h", "only for required s-channels"},
           {"define z = a h; g g > g g", "'z' is a particle"},
           {"define q = u / u; g g > g g", "no particle is left"},
           {"g g > t t~ QDC=2", "no coupling order 'QDC' (did you mean 'QCD'"},
           {"g g > t t~ QED=", "whole number"},
           {"g g > t t~ QED=99999999999", "whole number"},
           {"g g > t t~ QED>=2", "cannot limit"},
           {"g g > t t~ QED^2==-1 QCD^2==-1", "only one coupling order can be negative"},
           {"g g > t t~ @x", "'@' needs"},
           {"g g > t t~ [QCD]", "loop corrections"},
           {"g g > h [noborn=QCD]", "loop corrections"},
           {"g g > t{0} t~", "spin 1/2 has no polarisation 0"},
           {"g g > t{T} t~", "spin 1"},
           {"g g > t{L t~", "lacks its '}'"},
           {"g g > t {L} t~", "without a space"},
           {"g g > j{L} j", "several spins"},
           {"e+ e- > z{A} h", "only for a particle that decays"},
           {"e+ e- > z{T} z", "ambiguous"},
           {"e+ e- > z h, z{0} > e+ e-", "where the particle is produced"},
           {"g g > t t~, (t > b w+, w+ > e+ ve", "')' is missing"},
           {"g g > t t~, t > b w+)", "')' is out of place"},
           {"g g > t t~ (t > b w+)", "'(' is out of place"},
           {"g g > t t~, t t~ > g g", "one particle"},
           {"g g > t t~ QED^2==0, t > b w+", "cannot have squared orders"},
           {"g g > t t~, t > b w-", "the decay 't > b w-' has no diagrams"},
           {"g g > t t~, t > b w+ @1 QED=0", "no diagrams"},
           {"g g > t t~; t > b w+", "mix a decay with a collision"},
           {"p p > t t~ @1; add process g g > t t~ @1", "repeats the subprocess 'g g > t t~'"},
           {"g g > t t~ QCD=0", "no diagrams"},
           {"g g > h", "no diagrams"},
           {"e+ e- > e+ mu-", "no diagrams"},
           {"g g > 8g", "the limit is 8"},
           {"e+ e- > 9a 2a", "the limit is 12"},
           {"e+ e- > 4z, z > e+ e- 2a", "the limit is 14"},
           {deep, "nest more than"},
       }) {
    const std::string process = text;
    EXPECT_PRED_FORMAT2(::testing::IsSubstring, cause, testing::input_error([&] { grouped(process); }));
  }
}

TEST(Process, WarnsOfADecayThatNothingTakes) {
  const auto warnings = [](std::string_view text) { return parse_process(standard_model(), text).warnings; };
  EXPECT_TRUE(warnings("g g > t t~, (t > b w+, w+ > e+ ve)").empty());
  EXPECT_PRED_FORMAT2(::testing::IsSubstring, "'w+ > e+ ve' is dropped",
                      warnings("g g > t t~, t > b w+, w+ > e+ ve").at(0));
}

TEST(Process, IsNumberedByItsPlaceUnlessItSaysOtherwise) {
  std::vector<int> numbers;
  for (const Group& group :
       grouped("g g > t t~; add process g g > t t~ g @7; g g > t t~, t > b w+ @0; g g > g g"))
    numbers.push_back(group.number);
  EXPECT_EQ(numbers, (std::vector{1, 7, 0, 4}));
}

TEST(Process, FollowsTheOptionsOfAScript) {
  const auto listed = [](std::string_view text, const ParseOptions& options) {
    const Definition definition = parse_process(standard_model(), text, Labels(standard_model()), options);
    return diagram_total(list_subprocesses(standard_model(), {&definition, 1}));
  };
  EXPECT_EQ(listed("u u > u u QCD=2", {}), "1 subprocess with 6 diagrams");
  EXPECT_EQ(listed("u u > u u QCD=2", {.unset_orders = 0}), "1 subprocess with 2 diagrams");
  EXPECT_EQ(listed("u u > u u j j", {.no_six_quarks = {1, 2, 3, 4}}), listed("u u > u u g g", {}));
}

TEST(Labels, OutliveAChangeOfModelAndFollowTheMassOfB) {
  const model::Model five_flavours = model::load_model("sm-no_b_mass");
  Labels labels(standard_model());
  labels.define(standard_model(), "l = l- l+ ta- / mu+ mu-");
  labels.change_model(five_flavours);
  EXPECT_EQ(labels.describe(five_flavours, "l"), "l = e- e+ ta-");
  EXPECT_EQ(labels.describe(five_flavours, "j"), "j = g u c d s b u~ c~ d~ s~ b~");
  labels.change_model(standard_model());
  EXPECT_EQ(labels.describe(standard_model(), "p"), "p = g u c d s u~ c~ d~ s~");
}

}  // namespace
}  // namespace ampforge::process
