#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <set>

#include "core/text.hpp"
#include "generator/run_card.hpp"
#include "generator/setting_table.hpp"
#include "support/input_error.hpp"
#include "support/scratch_folder.hpp"

namespace ampforge::generator {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using testing::input_error;

Settings from_card(std::string_view text) {
  Settings settings;
  parse_run_card(text, "card", settings);
  return settings;
}

std::string card_error(std::string_view text) {
  return input_error([&] { static_cast<void>(check_settings(from_card(text))); });
}

TEST(RunCard, ReadsMadGraphsLayout) {
  const Settings settings = from_card(
      "# ptj = 5\n  tag_1\t= run_tag ! the run's name\n 1e6 = nevents\n  ! 0: sum = over helicity\n"
      " .true. = Fixed_Fac_Scale\n = custom_fcts\n 3.5d1 = PTJ\n {6: 100, '25': 5e1} = pt_min_pdg\n"
      " {'default': False} = mxx_only_part_antipart\n ['--mur=0.5,1,2'] = systematics_arguments\n"
      " 1, 2 = me_frame\n None = bias_module\n -1.0 = ktdurham\n");
  EXPECT_EQ(settings.nevents, 1000000);
  EXPECT_TRUE(settings.fixed_fac_scale1 && settings.fixed_fac_scale2);
  EXPECT_EQ(settings.ptj, 35);
  EXPECT_EQ(settings.pt_min_pdg, (ByPdg{{6, 100}, {25, 50}}));
  EXPECT_TRUE(settings.was_given("ptj"));
  EXPECT_FALSE(settings.was_given("lpp1"));
  EXPECT_TRUE(check_settings(settings).empty());
}

TEST(RunCard, ReadsFilesAsEditorsSaveThem) {
  testing::ScratchFolder folder;
  Settings settings;
  read_run_card(folder.write("card", "\xEF\xBB\xBF 30 = ptj\r\n\r\n\t2\t=\tetaj\r"), settings);
  EXPECT_EQ(format_run_card(settings), format_run_card(from_card("30 = ptj\n2 = etaj\n")));
}

TEST(RunCard, TheMoreSpecificNameWinsInAnyOrder) {
  const Settings settings = from_card("F = fixed_fac_scale2\nT = fixed_fac_scale\nCT18 = pdf_set\n5 = lhaid");
  EXPECT_TRUE(settings.fixed_fac_scale1);
  EXPECT_FALSE(settings.fixed_fac_scale2);
  EXPECT_EQ(settings.pdf_set, "CT18");
}

TEST(RunCard, ANameMayRepeatWithTheSameMeaning) {
  EXPECT_EQ(card_error("20 = ptj\n2d1 = ptj\n1, 2 = me_frame\n[1, 2] = me_frame\nT = fixed_fac_scale\n.true. "
                       "= fixed_fac_scale"),
            "(accepted)");
  EXPECT_THAT(card_error("1 = ickkw\n0 = ickkw"), HasSubstr("another value"));
  EXPECT_THAT(card_error("T = fixed_fac_scale\nF = fixed_fac_scale"), HasSubstr("another value"));
}

TEST(RunCard, FaultsNameLineAndCause) {
  EXPECT_THAT(card_error("\n20 = pjt"), AllOf(HasSubstr("card:2"), HasSubstr("did you mean")));
  EXPECT_THAT(card_error("ptj = 20"), HasSubstr("VALUE = NAME"));
  EXPECT_THAT(card_error("20 ptj"), HasSubstr("VALUE = NAME"));
  EXPECT_THAT(card_error("20 GeV = ptj"), HasSubstr("no number"));
  EXPECT_THAT(card_error("nan = ptj"), HasSubstr("no number"));
  EXPECT_THAT(card_error("20 = ptj\n30 = ptj"), HasSubstr("card:1"));
  EXPECT_THAT(card_error("1.5 = nevents"), HasSubstr("no whole number"));
  EXPECT_THAT(card_error("0 = nevents"), HasSubstr("least"));
  EXPECT_THAT(card_error("1e30 = nevents"), HasSubstr("greatest"));
  EXPECT_THAT(card_error("5 = lpp1"), HasSubstr("greatest"));
  EXPECT_THAT(card_error("-1 = ebeam1"), HasSubstr("least"));
  EXPECT_THAT(card_error("maybe = use_syst"), HasSubstr("True"));
  EXPECT_THAT(card_error("{-6: 10} = pt_min_pdg"), HasSubstr("positive"));
  EXPECT_THAT(card_error("{11: 10} = pt_min_pdg"), HasSubstr("cuts of its own"));
  EXPECT_THAT(card_error("# nothing"), HasSubstr("no settings"));
}

TEST(Settings, RefusesPhysicsThatIsNotImplemented) {
  for (const char* line :
       {"82 = nb_proton1", "80 = polbeam1", "True = gridrun", "cuts.f = custom_fcts", "cteq6l1 = pdlabel",
        "none = pdlabel2", "nn23lo1 = pdlabel2", "0 = dynamical_scale_choice"}) {
    EXPECT_THAT(card_error(line), AllOf(HasSubstr("card:1"), HasSubstr("set "))) << line;
  }
}

TEST(Settings, ALaterSettingLiftsARefusal) {
  Settings settings =
      from_card("T = gridrun\ncteq6l1 = pdlabel\n0 = dynamical_scale_choice\nTrue = use_syst");
  for (const char* assignment : {"gridrun=F", "pdlabel = LHAPDF", "dynamical_scale_choice=3"}) {
    apply_setting(assignment, settings);
  }
  EXPECT_TRUE(check_settings(settings).empty());
}

TEST(Settings, ThePrintedCardReadsBack) {
  Settings settings;
  for (const char* assignment :
       {"nevents=9007199254740993", "ebeam=0.1234567890123456789", "event_norm=SUM", "pdf_set=/my sets/#1!",
        "mxx_only_part_antipart={6: T}", "e_max_pdg={6:1e-9}",
        "systematics_arguments=--mur=1, 2 --pdf=CT18@1", "bias_parameters={'a': 2}"}) {
    apply_setting(assignment, settings);
  }
  const Settings again = from_card(format_run_card(settings, true));
  EXPECT_EQ(format_run_card(again), format_run_card(settings));
  EXPECT_EQ(again.nevents, 9007199254740993);
  EXPECT_EQ(again.ebeam2, 0.1234567890123456789);
  EXPECT_EQ(again.pdf_set, "/my sets/#1!");
  EXPECT_EQ(again.mxx_only_part_antipart, settings.mxx_only_part_antipart);
}

TEST(Settings, NamesAndMembersAreDistinct) {
  std::set<std::string_view> names;
  std::set<const double*> members;
  const Settings settings;
  for (const SettingSection& section : setting_sections()) {
    for (const SettingRow& row : section.rows) {
      EXPECT_TRUE(names.insert(row.name).second) << row.name;
      if (const auto* member = std::get_if<double Settings::*>(&row.treatment)) {
        EXPECT_TRUE(members.insert(&(settings.**member)).second) << row.name;
      }
    }
  }
}

TEST(Settings, TheManualPageIsCurrent) {
  const std::string path = AMPFORGE_TEST_DATA "/../../docs/settings.md";
  const std::string page = read_text(path);
  const std::string marker = "<!-- The rest of this page is made from src/generator/setting_table.cpp. -->\n";
  const std::string current = page.substr(0, page.find(marker)) + marker + format_settings_reference();
  if (std::getenv("AMPFORGE_UPDATE_DOCS") != nullptr) std::ofstream(path) << current;
  EXPECT_TRUE(read_text(path) == current) << "run this test with AMPFORGE_UPDATE_DOCS=1";
}

}  // namespace
}  // namespace ampforge::generator
