#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "core/text.hpp"
#include "generator/pdf_table.hpp"
#include "support/input_error.hpp"
#include "support/run_kernel.hpp"
#include "support/scratch_folder.hpp"

namespace ampforge::generator {
namespace {

using ::testing::HasSubstr;
using testing::input_error;

/// Columns x, Q^2; outputs x f for each of `pdgs`, then alpha_s.
testing::Columns run_pdf(const PdfTable& pdf, const std::vector<int>& pdgs, backend::Target target,
                         const testing::Columns& points) {
  graph::Trace trace;
  int column = 0;
  for (const graph::Real& value : pdf.xfx(trace.table(0), trace.input(0, 0), trace.input(0, 1), pdgs)) {
    trace.output(1, column++, value);
  }
  trace.output(1, column++, pdf.alpha_s(trace.table(0), trace.input(0, 1)));
  return testing::run_kernel(trace.kernel(), target, points, column, {},
                             {pdf.values().begin(), pdf.values().end()});
}

double host_xfx(const PdfTable& pdf, int pdg, double x, double q) {
  return pdf.xfx(graph::Table(pdf.values()), x, q * q, std::array{pdg})[0].literal();
}

class InstalledPdf : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const std::filesystem::path folder = pdf_search_path().back() / GetParam();
    if (!exists(folder)) GTEST_SKIP() << "scripts/test installs " << folder;
    set = read_pdf_set({folder});
  }

  PdfSet set;
};

TEST_P(InstalledPdf, MatchesLhapdf) {
  const std::string text = read_text(AMPFORGE_TEST_DATA "/generator/" + GetParam() + ".xfx.tsv");
  std::vector<std::vector<double>> rows;  // PDG code, x, Q, x f, alpha_s
  testing::Columns points(2);
  for (const std::string_view line : split_lines(std::string_view(text).substr(text.find('\n') + 1))) {
    append_numbers(line.substr(line.find('\t')), "table", rows.emplace_back());
    points[0].push_back(rows.back()[1]);
    points[1].push_back(rows.back()[2] * rows.back()[2]);
  }
  ASSERT_GT(rows.size(), 250);
  const std::vector<int> pdgs{-6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 11, 21, 22};
  const PdfTable pdf(set, pdgs);
  for (const backend::Target target : backend::available_targets()) {
    const testing::Columns results = run_pdf(pdf, pdgs, target, points);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      SCOPED_TRACE(fmt::format("{}, line {}", name(target), i + 2));
      const int pdg = static_cast<int>(rows[i][0]);
      // Where x f vanishes, at x = 1, the table holds LHAPDF's own rounding.
      const double tolerance = 1e-10 * std::abs(rows[i][3]) + (rows[i][1] == 1 ? 1e-18 : 0);
      EXPECT_NEAR(results[std::ranges::find(pdgs, pdg) - pdgs.begin()][i], rows[i][3], tolerance);
      EXPECT_NEAR(host_xfx(pdf, pdg, rows[i][1], rows[i][2]), rows[i][3], tolerance);
      EXPECT_NEAR(results.back()[i], rows[i][4], 1e-10 * rows[i][4]);
    }
  }
}

TEST_P(InstalledPdf, ANarrowReachChangesNoValue) {
  const std::vector<int> pdgs{21, 2};
  const PdfTable whole(set, pdgs);
  std::mt19937 random(1);
  std::uniform_real_distribution uniform(0., 1.);
  for (const PdfReach reach : {PdfReach{1e-4, 20, 6500, 20},
                               {0.3, 173, 173},
                               {1e-11, 4.92, 4.92},
                               {1e-3, 0.5, 0.5},
                               {1e-3, 0.2, 0.9},
                               {1e-10, 2e5, 1e6}}) {
    testing::Columns points(2);
    for (int i = 0; i < 50; ++i) {
      points[0].push_back(std::pow(reach.x_min, uniform(random)));
      points[1].push_back(std::pow(reach.q_min * std::pow(reach.q_max / reach.q_min, uniform(random)), 2));
    }
    const testing::Columns expected = run_pdf(whole, pdgs, backend::Target::interpreter, points);
    const testing::Columns found =
        run_pdf(PdfTable(set, pdgs, reach), pdgs, backend::best_cpu_target(), points);
    for (std::size_t column = 0; column < found.size(); ++column) {
      for (std::size_t i = 0; i < points[0].size(); ++i) {
        EXPECT_NEAR(found[column][i], expected[column][i], 1e-10 * std::abs(expected[column][i]))
            << reach.q_min;
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Sets, InstalledPdf,
                         ::testing::Values("NNPDF23_lo_as_0130_qed", "NNPDF31_lo_as_0130"));

constexpr std::string_view toy_info =
    "SetIndex: 900\nNumMembers: 2\nAlphaS_Type: ipol # comment\nAlphaS_Qs: [1,\n  10]\nAlphaS_Vals: [0.4, "
    "0.2]\n";
/// Three knots of x, two of Q; the gluon, and a negative up quark.
constexpr std::string_view toy_grid =
    "Format: lhagrid1\n---\n0.01 0.1 1\n1 10\n21 2\n4 -1\n8 -1\n3 -1\n5 -1\n0 -1\n0 -1\n---\n";

PdfSet toy_set(std::string_view more_info, std::string_view grid = toy_grid) {
  testing::ScratchFolder folder;
  folder.write("Toy/Toy.info", fmt::format("{}{}", toy_info, more_info));
  folder.write("Toy/Toy_0000.dat", grid);
  return read_pdf_set({folder.path() / "Toy"});
}

TEST(Pdf, HonoursTheSetsOptions) {
  const std::array pdgs{21, 2};
  EXPECT_NEAR(host_xfx(PdfTable(toy_set(""), pdgs), 21, std::sqrt(0.001), std::sqrt(10)), 5, 1e-12);
  EXPECT_EQ(host_xfx(PdfTable(toy_set(""), pdgs), 2, 0.5, 2), -1);
  EXPECT_EQ(host_xfx(PdfTable(toy_set("ForcePositive: 1"), pdgs), 2, 0.5, 2), 0);
  EXPECT_EQ(host_xfx(PdfTable(toy_set("ForcePositive: 2"), pdgs), 2, 0.5, 2), 1e-10);
  EXPECT_NEAR(host_xfx(PdfTable(toy_set("Extrapolator: Nearest"), pdgs), 21, 1e-5, 100), 8, 1e-12);
  EXPECT_THAT(input_error([&] { PdfTable(toy_set("Extrapolator: error"), pdgs); }), HasSubstr("covers only"));
}

TEST(Pdf, AlphaSWithoutATableMatchesLhapdf) {
  struct Case {
    std::string type;
    int order = 0;
    std::array<double, 3> lhapdf;  // Version 6.5.5 at 3, 30 and 1000 GeV.
  };
  const std::string analytic = "analytic\nAlphaS_Lambda4: 0.326\nAlphaS_Lambda5: 0.226\nNumFlavors: 5";
  const std::string ode = "ode\nAlphaS_MZ: 0.118";
  for (const Case& one : {Case{analytic, 1, {0.33971271, 0.16765055, 0.09762338}},
                          {analytic, 2, {0.25539829, 0.14193072, 0.08683398}},
                          {analytic, 4, {0.26660167, 0.14415802, 0.08757637}},
                          {ode, 1, {0.23475468, 0.14048757, 0.08919178}},
                          {ode, 2, {0.2525266, 0.14188964, 0.08845447}},
                          {ode, 4, {0.25475143, 0.1419773, 0.08844015}}}) {
    const PdfTable pdf(
        toy_set(fmt::format("MCharm: 1.41421\nMBottom: 4.75\nMTop: 175\nAlphaS_OrderQCD: {}\nAlphaS_Type: {}",
                            one.order, one.type)),
        {});
    const std::array scales{3., 30., 1000.};
    for (std::size_t i = 0; i < scales.size(); ++i) {
      // LHAPDF interpolates its own solution between coarse knots.
      const double tolerance = one.type == ode ? 1e-4 : 2e-6;
      EXPECT_NEAR(pdf.alpha_s(graph::Table(pdf.values()), scales[i] * scales[i]).literal() / one.lhapdf[i], 1,
                  tolerance)
          << one.type << one.order;
    }
  }
}

TEST(Pdf, DamagedSetsAreRefused) {
  const auto error = [](std::string_view info, std::string_view grid) {
    return input_error([&] { toy_set(info, grid); });
  };
  for (std::size_t length = 0; length + 1 < toy_grid.size(); ++length) {
    EXPECT_THAT(error("", toy_grid.substr(0, length)), HasSubstr("Toy_0000.dat")) << length;
  }
  EXPECT_THAT(error("", "---\n0.1 1\n1 10\n21\n1\n2\n3\n---"), HasSubstr("3 values"));
  EXPECT_THAT(error("", "---\n1 0.1\n1 10\n21\n1\n2\n3\n4\n---"), HasSubstr("rising"));
  EXPECT_THAT(error("", "---\n0.1 1\n1 10\n21\n1\n2\n3\nnan\n---"), HasSubstr("'nan'"));
  EXPECT_THAT(error("Interpolator: quintic", toy_grid), HasSubstr("quintic"));
  EXPECT_THAT(error("Particle: 211", toy_grid), HasSubstr("211"));
  EXPECT_THAT(error("AlphaS_Vals: [0.1]", toy_grid), HasSubstr("AlphaS_Vals"));
}

TEST(Pdf, TheFirstCopyOnTheSearchPathWins) {
  testing::ScratchFolder folder;
  folder.write("first/Toy/Toy.info", toy_info);
  folder.write("second/Toy/Toy.info", toy_info);
  folder.write("second/Unnumbered/Unnumbered.info", "NumMembers: 3");
  folder.write("second/pdfsets.index", "100 Unnumbered 1\n200 Absent 1\n");
  const std::vector path{folder.path() / "missing", folder.path() / "first", folder.path() / "second"};
  const auto found = [&](const std::string& assignment) {
    Settings settings;
    apply_setting(assignment, settings);
    const PdfLocation location = find_pdf(settings, path);
    return fmt::format("{} {}", relative(location.folder, folder.path()).string(), location.member);
  };
  EXPECT_EQ(found("lhaid=901"), "first/Toy 1");
  EXPECT_EQ(found("lhaid=102"), "second/Unnumbered 2");
  EXPECT_EQ(found("pdf_set=Toy/1"), "first/Toy 1");
  EXPECT_EQ(found("pdf_set=" + folder.path().string() + "/second/Toy/"), "second/Toy 0");
  EXPECT_THAT(input_error([&] { found("lhaid=902"); }), HasSubstr("not installed"));
  EXPECT_THAT(input_error([&] { found("lhaid=200"); }), HasSubstr("Absent"));
  EXPECT_THAT(input_error([&] { found("pdf_set=toy"); }), HasSubstr("did you mean 'Toy'"));
}

}  // namespace
}  // namespace ampforge::generator
