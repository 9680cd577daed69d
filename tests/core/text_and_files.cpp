#include <gtest/gtest.h>

#include "core/text.hpp"
#include "core/whole_file.hpp"
#include "support/input_error.hpp"
#include "support/scratch_folder.hpp"

namespace ampforge {
namespace {

using Words = std::vector<std::string_view>;
using ::testing::IsSubstring;

TEST(Text, SplitsLinesAtEveryKindOfEnd) {
  EXPECT_EQ(split_lines("a\r\n\nb\rc\n"), (Words{"a", "", "b", "c"}));
  EXPECT_EQ(split_lines("no end"), Words{"no end"});
  EXPECT_EQ(split_lines(""), Words{});
}

TEST(Text, SplitsAndTrimsAtWhiteSpace) {
  EXPECT_EQ(split_words(" a\tbc  d\r\n"), (Words{"a", "bc", "d"}));
  EXPECT_EQ(trim("\t a b \r"), "a b");
  EXPECT_EQ(trim("  "), "");
  EXPECT_EQ(lowercase("W+ Größe"), "w+ größe");
}

TEST(Text, ParsesNumbersAsCAndFortranWriteThem) {
  for (const char* word : {"1500", "+1500.", "1.5e3", "1.5E+03", "1.5d3", ".15D4"})
    EXPECT_EQ(parse_number(word), 1500) << word;
  EXPECT_EQ(parse_number("-2.5d-1"), -0.25);
  for (const char* word : {"", "+", "+-1", "1,5", "1.5x", "1d", "1e3d2", " 1", "nan", "inf", "1e999", "0x10"})
    EXPECT_EQ(parse_number(word), std::nullopt) << word;
}

TEST(Text, SuggestsOnlyNearWords) {
  const std::vector<std::string> names{"ptj", "ebeam1", "scale"};
  EXPECT_EQ(suggestion("EBAEM1", names), " (did you mean 'ebeam1'?)");
  EXPECT_EQ(suggestion("luminosity", names), "");
}

TEST(Text, ReadsTextFilesAndNamesWhatIsWrongWithOthers) {
  testing::ScratchFolder folder;
  EXPECT_EQ(read_text(folder.write("marked", "\xEF\xBB\xBFtext\n")), "text\n");
  EXPECT_EQ(read_text(folder.write("empty", "")), "");
  const auto error = [](const std::filesystem::path& path) {
    return testing::input_error([&] { static_cast<void>(read_text(path)); });
  };
  EXPECT_PRED_FORMAT2(IsSubstring, "UTF-16", error(folder.write("wide", {"\xFF\xFEt\0", 4})));
  EXPECT_PRED_FORMAT2(IsSubstring, "is a folder", error(folder.path()));
  EXPECT_PRED_FORMAT2(IsSubstring, "missing: No such file", error(folder.path() / "missing"));
}

TEST(WholeFile, ReplacesTheOldFileOnlyWhenCommitted) {
  testing::ScratchFolder folder;
  const std::filesystem::path path = folder.write("events", "old");
  WholeFile(path).write("abandoned");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);

  WholeFile file(path);
  file.write("new ");
  file.write("text");
  EXPECT_EQ(read_text(path), "old");
  file.commit();
  EXPECT_EQ(read_text(path), "new text");
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

TEST(WholeFile, WritesThroughALink) {
  testing::ScratchFolder folder;
  const std::filesystem::path link = folder.path() / "link";
  create_symlink(folder.write("target", "old"), link);
  WholeFile file(link);
  file.write("new");
  file.commit();
  EXPECT_TRUE(is_symlink(link));
  EXPECT_EQ(read_text(folder.path() / "target"), "new");
}

TEST(WholeFile, RefusesABadPlaceAtOnce) {
  const testing::ScratchFolder folder;
  for (const std::filesystem::path& path : {folder.path() / "missing/events", folder.path()})
    EXPECT_PRED_FORMAT2(IsSubstring, path.string(),
                        testing::input_error([&] { const WholeFile file(path); }));
}

}  // namespace
}  // namespace ampforge
