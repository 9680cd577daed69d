#include "io/event_format.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <sstream>

#include "core/text.hpp"
#include "io/lhe_format.hpp"
#include "io/xml.hpp"
#include "support/input_error.hpp"
#include "support/scratch_folder.hpp"

namespace ampforge::io {
namespace {

using ::testing::HasSubstr;

Event event_with_weight(double weight) {
  return {1,      weight, 91.188,
          0.0075, 0.13,   {{-11, -1, {1, 2}, {501, 0}, {45.594, -0.0, 1e-7, -12345.678}, 0, -1}}};
}

std::string written_bytes(const std::filesystem::path& path, std::span<const Event> events,
                          std::size_t pieces) {
  const RunInfo run{{{{2212, 6500, 247000}, {-2212, 980, 247000}}}, {{1, 2.5, 0.1, 2.5}}};
  const auto format = event_format(path);
  const auto file = format->create(path);
  file->begin(std::vector<HeaderBlock>{{"slha", "BLOCK MASS # <init> & more"}}, run);
  for (std::size_t done = 0; done < events.size(); done += events.size() / pieces)
    file->append(format->encode(run, events.subspan(done, events.size() / pieces), done));
  file->commit();
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

TEST(LheFile, WritesTheStandardsLayout) {
  const testing::ScratchFolder folder;
  const std::string text = written_bytes(folder.path() / "a.lhe", std::vector{event_with_weight(2.5)}, 1);
  EXPECT_TRUE(
      text.starts_with("<LesHouchesEvents version=\"3.0\">\n<header>\n<slha>\nBLOCK MASS # &lt;init> &amp; "
                       "more\n</slha>\n</header>\n"
                       "<init>\n2212 -2212 6.5000000000e+03 9.8000000000e+02 0 0 247000 247000 -4 1\n"
                       "2.5000000000e+00 1.0000000000e-01 2.5000000000e+00 1\n"))
      << text;
  EXPECT_TRUE(
      text.ends_with("</init>\n<event>\n1 1 2.5 91.188 0.0075 0.13\n-11 -1 1 2 501 0 0 1e-07 -12345.678 "
                     "45.594 0 0 -1\n</event>\n"
                     "</LesHouchesEvents>\n"))
      << text;
}

TEST(LheFile, NumbersAreThoseOfPrintf) {
  std::mt19937 random(1);
  std::vector<double> values{1e-3,
                             0.01,
                             0.1,
                             1,
                             10,
                             1000,
                             1e4,
                             9999.99999999,
                             0.999999999999,
                             0.0999999999999,
                             -1e-300,
                             1e-4,
                             9.99999999999e-5,
                             9999999999.99,
                             1e-28,
                             120,
                             5e-7};
  for (int i = 0; i < 5000; ++i) {
    values.push_back(std::pow(10, std::uniform_real_distribution(-31., 13.)(random)) * (i % 2 == 0 ? 1 : -1));
  }
  for (const double value : values) {
    Event event = event_with_weight(value);
    event.weights = {value};
    const std::string text = lhe_events({.weights = {{"1"}}}, {&event, 1}, 0);
    EXPECT_EQ(split_words(text)[3], fmt::format("{:.11g}", value));
    EXPECT_THAT(text, HasSubstr(fmt::format("<rwgt>\n<wgt id='1'> {:.8g} </wgt>\n</rwgt>\n", value)));
  }
}

TEST(LheFile, GzipPiecesHoldThePlainText) {
  const testing::ScratchFolder folder;
  std::vector<Event> events;
  events.reserve(5000);
  for (int i = 0; i < 5000; ++i) events.push_back(event_with_weight(i));
  const std::string plain = written_bytes(folder.path() / "plain.lhe", events, 2);
  EXPECT_TRUE(written_bytes(folder.path() / "a.lhe.gz", events, 5) ==
              written_bytes(folder.path() / "b.lhe.GZ", events, 5));
  ASSERT_EQ(std::system(fmt::format("gzip -d '{}/a.lhe.gz'", folder.path().string()).c_str()), 0);
  EXPECT_TRUE(read_text(folder.path() / "a.lhe") == plain);
  EXPECT_THAT(plain, HasSubstr("\n1 1 4999 "));
}

TEST(LheFile, AFailureLeavesNoFile) {
  const testing::ScratchFolder folder;
  EXPECT_THAT(testing::input_error([&] { written_bytes(folder.path() / "missing/a.lhe", {}, 1); }),
              HasSubstr("cannot write"));
  EXPECT_THROW(written_bytes(folder.path() / "a.lhe", std::vector{event_with_weight(NAN)}, 1), RunError);
  EXPECT_TRUE(is_empty(folder.path()));
}

TEST(LheFile, HeaderTextStaysText) {
  EXPECT_EQ(xml_text("p p > t </header> ]]> \x01 caf\xC3\xA9 caf\xE9 \xC3"),
            "p p > t &lt;/header> ]]&gt; ? caf\xC3\xA9 caf? ?");
}

}  // namespace
}  // namespace ampforge::io
