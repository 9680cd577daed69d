#include "pwa/generate/beam.hpp"

#include "core/text.hpp"
#include "helpers.hpp"

namespace ampforge::pwa {
namespace {

TEST(Beam, TheSpectrumIsThatOfGlueX) {
  const InDataFolder place("gen");
  Warnings warnings;
  const io::root::Histogram flux = photon_flux(read_beam_file("beam.conf", warnings));
  const std::string table = read_text("beam.table");
  std::vector<double> ratios;
  for (const std::string_view line : split_lines(table)) {
    if (line.starts_with('#')) continue;
    ratios.push_back(flux.contents[10 * ratios.size()] / parse_number(split_words(line)[1]).value());
  }
  ASSERT_EQ(ratios.size(), 100);

  EXPECT_THAT(ratios, ::testing::Each(::testing::DoubleNear(1, 0.01)));
}

TEST(Beam, AHistogramIsCutToTheRangeOfEnergies) {
  const InDataFolder place("root");
  const io::root::Histogram flux = photon_flux(
      {.low_energy = 8.35, .high_energy = 8.5, .flux_file = "flat.root", .flux_histogram = "pol"});
  EXPECT_THAT(flux.contents,
              ::testing::Pointwise(::testing::DoubleNear(1e-7), std::vector{0.0, 0.16, 0.34, 0.0, 0.0, 0.0}));
}

}  // namespace
}  // namespace ampforge::pwa
