#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <thread>

#include "device/nvrtc.hpp"
#include "interop/public/ampforge.h"
#include "interop/transfer.hpp"

namespace {

using testing::HasSubstr;

/// g u > t t~ u has a gluon, a massless and a massive line. Its legs are given in another order than the
/// kernel's.
class CInterface : public testing::Test {
 protected:
  static constexpr std::size_t events = 203, width = 20;

  static void SetUpTestSuite() {
    const ampforge_options options{.subprocess = "u g > u t t~"};
    ASSERT_EQ(ampforge_me_create(nullptr, "p p > t t~ j", &options, &me), AMPFORGE_OK) << ampforge_error();
  }
  static void TearDownTestSuite() { ampforge_me_free(me); }

  void SetUp() override {
    ASSERT_EQ(ampforge_me_random_momenta(me, events, 900, 1, rows.data(), nullptr), AMPFORGE_OK);
  }

  static std::vector<double> values_of(const double* momenta, const ampforge_layout& layout = {}) {
    std::vector<double> values(events);
    const ampforge_batch batch{
        .events = events, .momenta = momenta, .layout = layout, .values = values.data()};
    EXPECT_EQ(ampforge_me_evaluate(me, &batch), AMPFORGE_OK) << ampforge_error();
    return values;
  }

  inline static ampforge_me* me = nullptr;
  std::vector<double> rows = std::vector<double>(events * width);
};

TEST_F(CInterface, EveryLayoutGivesTheSameBits) {
  const std::vector<double> expected = values_of(rows.data());
  for (const ampforge_layout& layout : {ampforge_columns(events), ampforge_aosoa(5, 8), ampforge_aosoa(5, 3),
                                        ampforge_layout{1, events, 5 * events}, ampforge_layout{41, 2, 10},
                                        ampforge_layout{20, 4, 1, 7, 150}}) {
    // No longer than it must be, so that the sanitizer sees a read past the end.
    std::vector<double> moved;
    const ampforge::interop::Job job{.layout = layout};
    for (std::ptrdiff_t i = 0; i < std::ssize(rows); ++i) {
      const std::size_t place =
          job.offset(i / width) + i % 20 / 4 * layout.particle + i % 4 * layout.component;
      moved.resize(std::max(moved.size(), place + 1), NAN);
      moved[place] = rows[i];
    }
    moved.shrink_to_fit();
    EXPECT_EQ(values_of(moved.data(), layout), expected);
  }
}

TEST_F(CInterface, ThreadsShareAHandleAndKeepTheirOwnErrors) {
  std::vector<std::vector<double>> results(4);
  std::vector<std::jthread> threads;
  for (std::vector<double>& result : results) {
    threads.emplace_back([&] {
      EXPECT_STREQ(ampforge_error(), "");
      EXPECT_EQ(ampforge_me_evaluate(me, nullptr), AMPFORGE_BAD_INPUT);
      result.resize(events * 25);
      const ampforge_batch batch{
          .events = events, .momenta = rows.data(), .colour_correlations = result.data()};
      EXPECT_EQ(ampforge_me_evaluate(me, &batch), AMPFORGE_OK);
    });
  }
  threads.clear();
  EXPECT_GT(results[0].back(), 0);
  EXPECT_THAT(results, testing::Each(results[0]));
}

TEST_F(CInterface, BadInputIsReturnedWithItsPlace) {
  std::vector<double> values(events);
  std::vector<double> alpha_s(events, 0.1);
  const ampforge_batch batch{
      .events = events, .momenta = rows.data(), .alpha_s = alpha_s.data(), .values = values.data()};
  alpha_s[70] = -1;
  EXPECT_EQ(ampforge_me_evaluate(me, &batch), AMPFORGE_BAD_INPUT);
  EXPECT_THAT(ampforge_error(), HasSubstr("event 70 (from 0): alpha_s is -1"));
  alpha_s[70] = 0.1;
  rows[202 * width + 12] += 1;
  EXPECT_EQ(ampforge_me_evaluate(me, &batch), AMPFORGE_BAD_INPUT);
  EXPECT_THAT(ampforge_error(), HasSubstr("event 202 (from 0): particle 4 (t, mass 173"));

  ampforge_me* other = me;
  EXPECT_EQ(ampforge_me_create(nullptr, "g g > t tt", nullptr, &other), AMPFORGE_BAD_INPUT);
  EXPECT_EQ(other, nullptr);
  EXPECT_EQ(ampforge_me_evaluate(other, &batch), AMPFORGE_BAD_INPUT);
}

TEST_F(CInterface, SpringsNoFloatingPointTraps) {
  const ampforge_options options{.unchecked = 1};
  constexpr int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
  if (feenableexcept(traps) < 0) GTEST_SKIP() << "this processor has no traps";
  ampforge_me* unchecked = nullptr;
  const std::array<double, 16> zeros{};
  double value = 0;
  const ampforge_batch batch{.events = 1, .momenta = zeros.data(), .values = &value};
  EXPECT_EQ(ampforge_me_create(nullptr, "u u~ > t t~", &options, &unchecked), AMPFORGE_OK);
  EXPECT_EQ(ampforge_me_evaluate(unchecked, &batch), AMPFORGE_OK);
  EXPECT_EQ(fedisableexcept(traps), traps);
  EXPECT_FALSE(std::isfinite(value));
  ampforge_me_free(unchecked);
}

TEST(GpuTransfer, Compiles) {
  if (!ampforge::device::nvrtc::available()) GTEST_SKIP() << "NVRTC is not installed";
  EXPECT_FALSE(ampforge::device::nvrtc::compile(ampforge::interop::gpu_transfer_source(), 90).empty());
}

}  // namespace
