#include "pme/pqr.hpp"

#include <gmock/gmock.h>

#include "support/input_error.hpp"
#include "support/scratch_folder.hpp"

namespace ampforge::pme::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

System parse_pqr(const std::string& text, bool exclude_residues = false) {
  return read_pqr(testing::ScratchFolder().write("system.pqr", text), exclude_residues);
}

constexpr const char* cube_line = "CRYST1 20 20 20 90 90 90 P 1 1\n";

TEST(Pqr, ReadsLinesAsProgramsAndPeopleWriteThem) {
  for (const std::string line :
       {"ATOM 1 O HOH 1 5.0 -100.0 20.0 -0.5 1.0\r\n", "\natom\t1\tO\tHOH\tA\t1\t5\t-1d2\t+20\t-.5\t1",
        "HETATM10001  O   HOH A1001       5.000-100.000  20.000 -0.5000 1.0000  O\nTER\nEND\n",
        "ATOM 1 HD11AILE 1 5.0 -1000.0e-1 20.0 -0.5 1.0"}) {
    const System system = parse_pqr("\xEF\xBB\xBF" + (cube_line + line));
    EXPECT_THAT(system.positions, ElementsAre(0.5, -10, 2)) << line;
    EXPECT_THAT(system.charges, ElementsAre(-0.5)) << line;
    EXPECT_EQ(system.cell.vectors, (Matrix3{{{2, 0, 0}, {0, 2, 0}, {0, 0, 2}}}));
  }
}

TEST(Pqr, ExcludesWithinResiduesOnRequest) {
  const std::string text = std::string(cube_line) +
                           "ATOM 1 O HOH 1 1 0 0 -1 1\nATOM 2 H HOH 1 2 0 0 1 1\nATOM 3 O HOH 2 3 0 0 0 1\n";
  EXPECT_THAT(parse_pqr(text).exclusions, ElementsAre());
  EXPECT_THAT(parse_pqr(text, true).exclusions, ElementsAre(Exclusion{0, 1}));
}

TEST(Pqr, NamesTheLineAndTheCause) {
  const auto refused = [](const std::string& text) {
    return testing::input_error([&] { static_cast<void>(parse_pqr(text)); });
  };
  const std::string cube = cube_line;
  const std::string atom = "ATOM 1 O HOH 1 1.0 2.0 3.0 -0.5 1.0\n";
  EXPECT_THAT(refused(atom), HasSubstr(".pqr: the periodic cell is missing"));
  EXPECT_THAT(refused(cube + atom + "ATOM\u00a0" + atom.substr(5)), HasSubstr("is no PDB record"));
  EXPECT_THAT(refused(cube), HasSubstr("no ATOM"));
  EXPECT_THAT(refused(cube + "ATOM 1 O HOH 1 1.0 nan 3.0 -0.5 1.0"),
              HasSubstr(":2: the coordinate is 'nan'"));
  EXPECT_THAT(refused(cube + "ATOM 1 O HOH A 1 1.0 2.0 3.0 -0.5"), HasSubstr(":2: expected"));
  EXPECT_THAT(refused(cube + "ATOM 1 O TIP3 1 1.0 2.0 3.0 -0.5"), HasSubstr(":2: expected"));
  EXPECT_THAT(refused(cube + "ATOM 1 O HOH 1 1.0 2.0 3.0 -0.5 1.0 7.0"), HasSubstr(":2: expected"));
  EXPECT_THAT(refused("CRYST1 20 20 20 60 60 130\n" + atom), HasSubstr(":1: no cell has the angles"));
  EXPECT_THAT(refused(cube + atom + "MODEL 2\n" + atom), HasSubstr(":3: a second MODEL"));
}

}  // namespace
}  // namespace ampforge::pme::test
