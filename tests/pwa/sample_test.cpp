#include <fstream>
#include <sstream>

#include "helpers.hpp"
#include "pwa/samples/readers.hpp"

namespace ampforge::pwa {
namespace {

Events sample(const std::string& reader, const std::vector<std::string>& arguments,
              std::size_t particles = 4) {
  const InDataFolder place("root");
  return load_sample({"test.cfg:1", reader, arguments}, particles);
}

std::string bytes_of(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream(AMPFORGE_TEST_DATA "/pwa/root/" + name, std::ios::binary).rdbuf();
  return bytes.str();
}

TEST(Samples, AllCodecsAndBothLayoutsHoldTheSameEvents) {
  Events wanted = read_momenta(AMPFORGE_TEST_DATA "/pwa/zlm.momenta", 4);
  const Events flat = sample("FSRootDataReader", {"flat.root", "nt", "3"});
  for (std::size_t i = 0; i < 16; ++i) {
    EXPECT_EQ(flat.columns[i], wanted.columns[i]);
    for (double& value : wanted.columns[i]) value = static_cast<float>(value);
  }
  EXPECT_EQ(flat.weights()[32], 1.5);
  EXPECT_EQ(sample("FSRootDataReader", {"flat.root", "nt", "3", "flat.root", "nt", "EnPB"}).weights(),
            flat.columns[0]);
  for (const char* name : {"kin.root", "kin_lzma.root", "kin_lz4.root", "kin_zstd.root"}) {
    const Events found = sample("ROOTDataReader", {name});
    EXPECT_TRUE(std::equal(found.columns.begin(), found.columns.end() - 1, wanted.columns.begin())) << name;
  }
}

TEST(Samples, CutsDivideASample) {
  const std::size_t below = sample("ROOTDataReaderWithTCut", {"kin.root", "0", "0.2"}).size();
  EXPECT_TRUE(below > 0 && below < 64);
  EXPECT_EQ(sample("ROOTDataReaderWithTCut", {"kin.root", "0.2", "99", "kin"}).size(), 64 - below);
  const auto in_mass = [](const char* low, const char* high) {
    return sample("ROOTDataReaderTEM", {"kin.root", "0", "0.2", "0", "12", low, high}).size();
  };
  EXPECT_LT(in_mass("0", "1.3"), below);
  EXPECT_EQ(in_mass("0", "1.3") + in_mass("1.3", "9"), below);
}

TEST(Samples, TheBootstrapDrawsAsRootDoes) {
  // floor(10 u) for the first ten numbers of TRandom2(7) in ROOT 6.40, sorted.
  EXPECT_THAT(bootstrap_positions(10, 7), ::testing::ElementsAre(0, 1, 2, 2, 3, 5, 5, 5, 6, 8));
  EXPECT_EQ(sample("ROOTDataReaderBootstrap", {"kin.root", "7"}).columns,
            sample("ROOTDataReader", {"kin.root"}).pick(bootstrap_positions(64, 7)).columns);
}

TEST(Samples, WhatIsMissingIsNamed) {
  EXPECT_THAT(input_error([] {
                sample("ROOTDataReader", {"flat.root", "nt"});
              }),
              HasSubstr("test.cfg:1: flat.root: tree 'nt' has no branch 'NumFinalState'"));
  EXPECT_THAT(input_error([] {
                sample("ROOTDataReader", {"kin.root", "nt"});
              }),
              HasSubstr("nothing named 'nt', only 'kin'"));
  EXPECT_THAT(input_error([] { sample("ROOTDataReader", {"flat.root", "pol"}); }), HasSubstr("is a TH1D"));
  EXPECT_THAT(input_error([] { sample("ROOTDataReader", {"kin.root"}, 5); }),
              HasSubstr("NumFinalState is 3"));
  EXPECT_THAT(input_error([] { sample("ROOTDataReader", {"../zlm.cfg"}); }), HasSubstr("no ROOT file"));
}

TEST(Samples, DamageIsReportedOrHarmless) {
  testing::ScratchFolder folder;
  const std::string whole = bytes_of("kin.root");
  const Events wanted = sample("ROOTDataReader", {"kin.root"});
  const auto outcome = [&](const std::string& bytes) {
    return input_error([&] {
      EXPECT_EQ(sample("ROOTDataReader", {folder.write("bad.root", bytes)}).columns[4], wanted.columns[4]);
    });
  };
  EXPECT_THAT(outcome(whole.substr(0, 5000)), HasSubstr("cut short"));
  EXPECT_THAT(outcome(std::string(whole).replace(500, 4, "junk")),
              HasSubstr("basket 0 (byte 315, entry 0) of branch 'E_FinalState'"));
  for (std::size_t at = 0; at < whole.size(); at += at < 420 ? 3 : 101) {
    std::string bytes = whole;
    bytes[at] = static_cast<char>(~bytes[at]);
    EXPECT_THAT(outcome(bytes), ::testing::AnyOf("(accepted)", HasSubstr("bad.root"))) << at;
  }
}

}  // namespace
}  // namespace ampforge::pwa
