#include <Random123/philox.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <set>

#include "sampling/adaptive_sampler.hpp"
#include "sampling/unweighter.hpp"
#include "support/run_kernel.hpp"

namespace ampforge::sampling {
namespace {

TEST(Philox, IsThatOfRandom123) {
  std::mt19937 engine(1);
  const auto word = [&] { return static_cast<std::uint32_t>(engine()); };
  for (int trial = 0; trial < 100; ++trial) {
    const philox4x32_ctr_t counter{{word(), word(), word(), word()}};
    const philox4x32_key_t key{{word(), word()}};
    const std::array<Integer, 4> ours =
        philox({counter[0], counter[1], counter[2], counter[3]}, {key[0], key[1]});
    for (std::size_t i = 0; i < 4; ++i) EXPECT_EQ(ours[i].literal, philox4x32(counter, key)[i]);
  }
}

TEST(RandomStream, DependsOnEveryBitOfItsNumbers) {
  std::set<double> seen;
  const auto note = [&](RandomStream random) {
    for (int i = 0; i < 3; ++i) EXPECT_TRUE(seen.insert(random().literal()).second);
  };
  for (unsigned bit = 0; bit < 64; ++bit) {
    note({1ULL << bit, 0, 0});
    note({0, 0, 1ULL << bit});
    if (bit < 32) note({0, 1ULL << bit, 0});
  }
  EXPECT_GT(*seen.begin(), 0);
  EXPECT_LT(*seen.rbegin(), 1);
}

TEST(RandomStream, IsTheSameOnEveryTarget) {
  graph::Trace trace;
  trace.output(1, 0, RandomStream(1ULL << 40U, 7, trace.event_index())());
  std::vector<double> expected(21);
  for (std::size_t trial = 0; trial < expected.size(); ++trial)
    expected[trial] = RandomStream(1ULL << 40U, 7, trial)().literal();
  for (const backend::Target target : backend::available_targets())
    EXPECT_EQ(testing::run_kernel(trace.kernel(), target, {expected}, 1)[0], expected) << name(target);
}

TEST(AdaptiveSampler, FlattensPeaksWithoutBias) {
  // The first channel holds 0.9 of the integral and the second 0.1, peaked at opposite ends. The third is
  // empty.
  constexpr int trials = 8000;
  AdaptiveSampler sampler(3, 10);
  graph::Trace trace;
  RandomStream random(1, to_integer(trace.parameter(0)), trace.event_index());
  const AdaptiveSampler::Draw draw = sampler.draw(trace.table(0), random);
  const auto peak = [](const Real& x) { return 10 * integer_power(x, 9); };
  const Real value = select(equal(draw.channel, 0), 0.9 * peak(draw.point[0]) * peak(draw.point[9]),
                            select(equal(draw.channel, 1), 0.1 * peak(1 - draw.point[0]), 0));
  trace.output(1, 0, draw.weight * value);
  for (int i = 0; i < sampler.cell_columns(); ++i) trace.output(1, 1 + i, draw.cells[i]);

  std::vector<double> spreads;
  for (int pass = 0; pass < 7; ++pass) {
    const testing::Columns columns = testing::run_kernel(
        trace.kernel(), backend::best_cpu_target(), {std::vector<double>(trials)}, 1 + sampler.cell_columns(),
        {static_cast<double>(pass)}, {sampler.table().begin(), sampler.table().end()});
    double mean = 0;
    double mean_square = 0;
    std::vector<double> cells(sampler.cell_columns());
    for (int trial = 0; trial < trials; ++trial) {
      const double weight = columns[0][trial];
      mean += weight / trials;
      mean_square += weight * weight / trials;
      for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = columns[1 + i][trial];
      if (weight != 0) sampler.record(cells, weight);
    }
    spreads.push_back(std::sqrt(mean_square - mean * mean));
    EXPECT_NEAR(mean, 1, 4 * spreads.back() / std::sqrt(trials));
    static_cast<void>(sampler.adapt(trials));
  }
  EXPECT_LT(spreads.back(), spreads.front() / 5);
}

TEST(Unweighter, DeliversTheDistributionWithinItsOverweightShare) {
  constexpr std::size_t events = 5000;
  constexpr double share = 0.01;
  Unweighter unweighter(events, share);
  std::mt19937_64 engine(1);
  const auto uniform = [&] { return std::generate_canonical<double, 53>(engine); };
  // Sizes with the density exp(-w), whose events then have the mean 2. A quarter are negative.
  std::vector<double> weights;
  while (!unweighter.sample()) {
    ASSERT_LT(weights.size(), 10 * events);
    std::vector<Candidate> round;
    double sum = 0;
    for (int i = 0; i < 2000; ++i) {
      const double size = -std::log(uniform());
      const Candidate candidate{weights.size(), 0, i % 4 == 0 ? -size : size, size / uniform()};
      weights.push_back(candidate.weight);
      sum += size;
      if (candidate.level > unweighter.floor()) round.push_back(candidate);
    }
    unweighter.add(round, sum);
  }

  const Unweighter::Sample sample = *unweighter.sample();
  std::set<std::uint64_t> trials;
  double sizes = 0;
  double signs = 0;
  double moment = 0;
  unweighter.deliver(sample, 777, [&](std::span<const Candidate> batch) {
    EXPECT_LE(batch.size(), 777);
    for (const Candidate& event : batch) {
      trials.insert(event.trial);
      sizes += std::abs(event.weight);
      signs += event.weight;
      moment += event.weight * weights[event.trial];
    }
  });
  EXPECT_EQ(trials.size(), events);
  EXPECT_NEAR(sample.overweight_share, 1 - events / sizes, 1e-12);
  EXPECT_LE(sample.overweight_share, share);
  EXPECT_NEAR(sample.overweight_share, std::exp(-sample.common_weight), share / 2);
  EXPECT_NEAR(moment / sizes, 2, 4 * std::sqrt(2.0 / events));
  EXPECT_NEAR(signs / sizes, 0.5, 4 * std::sqrt(0.75 / events));
}

}  // namespace
}  // namespace ampforge::sampling
