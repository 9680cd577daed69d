#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "kinematics/maps.hpp"
#include "kinematics/rambo.hpp"

namespace ampforge::kinematics {
namespace {

using std::numbers::pi;

void expect_equal(const FourVector& a, const FourVector& b) {
  const FourVector gap = a - b;
  EXPECT_LT(sqrt(square(gap.e) + spatial_dot(gap, gap)).literal(), 1e-11 * b.e.literal());
}

PhaseSpacePoint draw_rambo(std::mt19937_64& engine, double energy, const std::vector<Real>& masses) {
  std::vector<Real> uniform(4 * masses.size());
  for (Real& number : uniform) number = std::generate_canonical<double, 53>(engine);
  return rambo(energy, masses, uniform);
}

TEST(Boosts, AlongZAreThoseFromARestFrame) {
  const FourVector p{5, 1, -2, 3};
  expect_equal(boost_along_z(p, std::exp(0.7)),
               boost_from_rest(p, {2 * std::cosh(0.7), 0, 0, 2 * std::sinh(0.7)}, 2));
  expect_equal(boost_from_rest(boost_from_rest(p, {5, 2, 2, -1}, 4), {5, -2, -2, 1}, 4), p);
}

TEST(BreakupMomentum, IsZeroBelowThreshold) {
  EXPECT_DOUBLE_EQ(breakup_momentum(9, 3, 0).literal(), 4);
  EXPECT_EQ(breakup_momentum(1, 5, 1).literal(), 0);
}

TEST(Rambo, ConservesMomentumOnShellFromThresholdUp) {
  std::mt19937_64 engine(1);
  const std::vector<Real> masses{173, 0, 80, 4.7, 0};
  for (int trial = 0; trial < 200; ++trial) {
    const double energy = 257.7 + 1e-2 * std::pow(1.07, trial);
    const PhaseSpacePoint point = draw_rambo(engine, energy, masses);
    FourVector total;
    for (std::size_t i = 0; i < masses.size(); ++i) {
      total += point.momenta[i];
      EXPECT_NEAR(mass_squared(point.momenta[i]).literal(), square(masses[i]).literal(),
                  1e-13 * energy * energy);
    }
    expect_equal(total, {energy, 0, 0, 0});
  }
}

TEST(Rambo, WeighsMasslessParticlesWithTheirVolume) {
  std::mt19937_64 engine(1);
  double volume = 1 / (8 * pi);
  for (int n = 2; n <= 8; ++n) {
    EXPECT_NEAR(draw_rambo(engine, 30, std::vector<Real>(n)).weight.literal() / volume, 1, 1e-12);
    volume *= 30 * 30 / (16 * pi * pi * n * (n - 1));
  }
}

TEST(Rambo, HasTheVolumeOfMassiveParticles) {
  std::mt19937_64 engine(1);
  EXPECT_NEAR(draw_rambo(engine, 9, {3, 0}).weight.literal(), 4 / (4 * pi * 9), 1e-14);
  constexpr int trials = 10000;
  double mean = 0;
  for (int trial = 0; trial < trials; ++trial)
    mean += draw_rambo(engine, 1, {0, 0.5, 0}).weight.literal() / trials;
  const double r = 0.25;
  EXPECT_NEAR(mean * 256 * pi * pi * pi / (1 - r * r + 2 * r * std::log(r)), 1, 0.01);
}

/// The map covers [low, high], its Jacobian is its derivative, and its density has the given shape.
template <class Map, class Shape>
void expect_map(const Map& map, double low, double high, const Shape& shape) {
  EXPECT_NEAR(map(0).value.literal(), low, 1e-9 * high);
  EXPECT_NEAR(map(1).value.literal(), high, 1e-9 * high);
  const auto flattened = [&](double u) { return (map(u).jacobian * shape(map(u).value)).literal(); };
  for (const double u : {0.01, 0.3, 0.6, 0.99}) {
    const Real derivative = (map(u + 1e-6).value - map(u - 1e-6).value) / 2e-6;
    EXPECT_NEAR((derivative / map(u).jacobian).literal(), 1, 1e-6);
    EXPECT_NEAR(flattened(u) / flattened(0.5), 1, 1e-9);
  }
}

TEST(Maps, FollowTheirPropagators) {
  for (const double low : {100.0, 9000.0}) {
    expect_map([&](double u) { return breit_wigner(u, low, 1e5, 8315, 222); }, low, 1e5,
               [](const Real& s) { return 1 / (square(s - 8315) + 222 * 222); });
    expect_map([&](double u) { return falling(u, low, 1e5, 3, 500); }, low, 1e5,
               [&](const Real& s) { return 1 / ((s - low + 3) * (s - low + 503)); });
  }
}

TEST(Maps, SplitAMovingParentWithTheWeightOfItsMomentumTransfer) {
  const FourVector parent{50, 20, 20, -10};
  const Exchange exchange{{10, 3, -2, 14}, 4, 1, 100, -1e30, 0};
  const auto at = [&](double u) { return split(parent, 40, 7, 12, exchange, u, 0.3); };
  const auto transfer = [&](double u) { return mass_squared(exchange.incoming - at(u).first).literal(); };
  const double volume = breakup_momentum(40, 7, 12).literal() / (4 * pi * 40);
  const Real axis = sqrt(square(dot(parent, exchange.incoming) / 40) - mass_squared(exchange.incoming));
  const double range = (4 * axis * breakup_momentum(40, 7, 12)).literal();
  EXPECT_NEAR((transfer(0) - transfer(1)) / range, 1, 1e-7);
  for (const double u : {0.1, 0.5, 0.9}) {
    EXPECT_NEAR(mass_squared(at(u).first).literal(), 49, 1e-10);
    EXPECT_NEAR(mass_squared(at(u).second).literal(), 144, 1e-10);
    const double share = (transfer(u - 1e-6) - transfer(u + 1e-6)) / (2e-6 * range);
    EXPECT_NEAR(at(u).weight.literal() / (share * volume), 1, 1e-6);
  }
}

}  // namespace
}  // namespace ampforge::kinematics
