#include "pme/halo.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <numeric>
#include <random>

#include "pme/thread_ranks.hpp"

namespace ampforge::pme::test {
namespace {

using ::testing::HasSubstr;

void for_points(const Box& box, const std::function<void(const Index3&)>& visit) {
  for (int x = 0; x < box.size[0]; ++x) {
    for (int y = 0; y < box.size[1]; ++y) {
      for (int z = 0; z < box.size[2]; ++z) visit({box.begin[0] + x, box.begin[1] + y, box.begin[2] + z});
    }
  }
}

/// Small integers, so that sums in float are exact.
std::vector<float> random_integers(std::int64_t count, int seed) {
  std::mt19937 random(seed);
  std::vector<float> values(count);
  for (float& value : values) value = static_cast<float>(random() % 17) - 8;
  return values;
}

/// One rank's arrays before and after each direction.
struct Exchanged {
  Layout layout;
  Box owned;
  std::vector<float> a, forward_a, b, reverse_b;
};

std::vector<Exchanged> exchange_both_ways(Device device, const Decomposition& decomposition, const Halo& halo,
                                          int padding) {
  std::vector<Exchanged> results(std::size_t{1} * decomposition.ranks[0] * decomposition.ranks[1]);
  on_ranks(static_cast<int>(results.size()), [&](const Ranks& ranks) {
    const Team team{ranks, make_queue(device)};
    HaloExchange exchange(team, Precision::f32, decomposition, halo,
                          decomposition.points[2] + halo.low[2] + halo.high[2] + padding);
    Exchanged& own = results[ranks->rank()] = {exchange.layout(), exchange.owned()};
    own.a = random_integers(own.layout.values(), 2 * ranks->rank());
    own.b = random_integers(own.layout.values(), 2 * ranks->rank() + 1);
    const Buffer a = team.queue->upload(own.a);
    const Buffer b = team.queue->upload(own.b);
    exchange.start_forward(a.data());  // Both are under way at once.
    exchange.start_reverse(b.data());
    exchange.finish_forward(a.data());
    exchange.finish_reverse(b.data());
    own.forward_a = download<float>(*team.queue, a, own.a.size());
    own.reverse_b = download<float>(*team.queue, b, own.b.size());
  });
  return results;
}

void expect_definition(Device device, const Decomposition& decomposition, const Halo& halo, int padding) {
  const std::vector<Exchanged> results = exchange_both_ways(device, decomposition, halo, padding);
  const Layout whole = Layout::dense({{}, decomposition.points});
  const auto global = [&](Index3 point) {
    for (int axis = 0; axis < 3; ++axis)
      point[axis] = (point[axis] + 1000 * whole.box.size[axis]) % whole.box.size[axis];
    return whole.at(point);
  };
  std::vector<float> sums(whole.values());
  std::vector<float> owners(whole.values());
  for (const Exchanged& own : results) {
    for_points(own.layout.box,
               [&](const Index3& point) { sums[global(point)] += own.a[own.layout.at(point)]; });
    for_points(own.owned, [&](const Index3& point) { owners[global(point)] = own.b[own.layout.at(point)]; });
  }
  double forward_product = 0;
  double reverse_product = 0;
  for (const Exchanged& own : results) {
    std::vector<float> forward = own.a;
    std::vector<float> reverse = own.b;
    for_points(own.owned, [&](const Index3& point) {
      const auto at = own.layout.at(point);
      forward[at] = sums[global(point)];
      forward_product += own.forward_a.at(at) * own.b[at];
    });
    for_points(own.layout.box, [&](const Index3& point) {
      const auto at = own.layout.at(point);
      reverse[at] = owners[global(point)];
      reverse_product += own.a[at] * own.reverse_b.at(at);
    });
    EXPECT_EQ(own.forward_a, forward);
    EXPECT_EQ(own.reverse_b, reverse);
  }
  EXPECT_EQ(forward_product, reverse_product);
}

class HaloTest : public OnEachDevice {};
INSTANTIATE_TEST_SUITE_P(Devices, HaloTest, ::testing::Values(Device::cpu, Device::cuda), device_name);

TEST_P(HaloTest, DirectionsAreTransposesAndFollowTheDefinitionForAnySizes) {
  EXPECT_TRUE(rc::check([] {
    const auto below = [](int end) { return *rc::gen::resize(100, rc::gen::inRange(0, end)); };
    const Decomposition decomposition{{1 + below(9), 1 + below(9), 1 + below(6)},
                                      {1 + below(4), 1 + below(3)}};
    const Halo halo{{below(8), below(8), below(2)}, {below(11), below(8), below(3)}};
    expect_definition(GetParam(), decomposition, halo, below(3));
    RC_ASSERT(!HasFailure());
  }));
}

TEST_P(HaloTest, TwoUnequalSlabsMayOverlapOnBothSides) {
  for (const int points : {15, 17})
    expect_definition(GetParam(), {{points, points, 70}, {2, 2}}, {{4, 4, 0}, {4, 4, 0}}, 2);
}

TEST_P(HaloTest, WorkBetweenTheHalvesIsKept) {
  on_ranks(2, [](const Ranks& ranks) {
    const Team team{ranks, make_queue(GetParam())};
    HaloExchange exchange(team, Precision::f64, {{4, 1, 1}, {2, 1}}, {{}, {1, 0, 0}});
    const Buffer grid = team.queue->upload(std::vector<double>{0, 0, 1});
    const Buffer interior = team.queue->upload(std::vector<double>{10, 20});
    exchange.start_forward(grid.data());
    team.queue->copy(grid.data(), interior.data(), 2 * sizeof(double));
    exchange.finish_forward(grid.data());
    exchange.reverse(grid.data());
    EXPECT_THAT(download<double>(*team.queue, grid, 3), ::testing::ElementsAre(11, 20, 11));
  });
}

TEST_P(HaloTest, ConversionCopiesTheBlockAndNothingElse) {
  const std::shared_ptr<Queue> queue = make_queue(GetParam());
  const Box block{{3, 5, 0}, {4, 3, 37}};
  const Layout pme = Layout::dense({{1, 4, 0}, {9, 7, 37}}, 40);
  const Layout fft{block, 5 * std::int64_t{38}, 38};
  const GridConversion conversion(queue, Precision::f32, pme, fft);
  for (const bool mixed_mode : {false, true}) {
    std::vector<float> in_pme = random_integers(pme.values(), 1);
    std::vector<float> in_fft(fft.values(), 99);
    const Buffer source = queue->upload(in_pme);
    const Buffer middle =
        mixed_mode ? queue->allocate_on_host(4 * in_fft.size()) : queue->allocate(4 * in_fft.size());
    queue->copy(middle.data(), in_fft.data(), 4 * in_fft.size());
    std::vector<float> back(pme.values(), 77);
    const Buffer target = queue->upload(back);
    conversion.to_fft(source.data(), middle.data());
    conversion.to_pme(middle.data(), target.data());
    queue->wait();
    for_points(block, [&](const Index3& point) {
      back[pme.at(point)] = in_fft[fft.at(point)] = in_pme[pme.at(point)];
    });
    EXPECT_EQ(download<float>(*queue, middle, in_fft.size()), in_fft);
    EXPECT_EQ(download<float>(*queue, target, back.size()), back);
  }
  EXPECT_THAT(testing::input_error([&] { GridConversion(queue, Precision::f32, fft, pme); }),
              HasSubstr("leaves the PME grid"));
}

TEST(HaloInput, ABadSizeOnOneRankIsAnErrorOnAll) {
  on_ranks(3, [](const Ranks& ranks) {
    const auto refused = [&](const Decomposition& decomposition, const Halo& halo, int row_length) {
      return testing::input_error([&] {
        HaloExchange({ranks, make_queue(Device::cpu)}, Precision::f32, decomposition, halo, row_length);
      });
    };
    const bool odd_one = ranks->rank() == 1;
    EXPECT_THAT(refused({{8, 8, odd_one ? 0 : 8}, {3, 1}}, {}, 0), HasSubstr("ranks 0 and 1 differ"));
    EXPECT_THAT(refused({{8, 8, 8}, {3, 1}}, {}, odd_one ? 7 : 8), HasSubstr("rank 1: rows of 7 values"));
    EXPECT_THAT(refused({{8, 8, 8}, {2, 1}}, {}, 0), HasSubstr("does not fit the 3 rank"));
    EXPECT_THAT(refused({{8, 8, 8}, {3, 1}}, {{0, -1, 0}, {}}, 0), HasSubstr("halo along y"));
    EXPECT_THAT(refused({{8000, 8000, 8000}, {3, 1}}, {}, 0), HasSubstr("the limit is"));
  });
}

TEST(Decomposition, EachPointLiesInItsOwnersBlock) {
  const Decomposition decomposition{{5, 11, 1}, {7, 3}};
  std::int64_t points = 0;
  for (int rank = 0; rank < 21; ++rank) {
    for_points(decomposition.owned(rank), [&](const Index3& point) {
      EXPECT_EQ(decomposition.owner(point[0], point[1]), rank);
      ++points;
    });
  }
  EXPECT_EQ(points, 55);
}

}  // namespace
}  // namespace ampforge::pme::test
