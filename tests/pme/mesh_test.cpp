#include "pme/mesh.hpp"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "device/threads.hpp"
#include "pme/ewald.hpp"
#include "pme/reference.hpp"
#include "pme/thread_ranks.hpp"

namespace ampforge::pme::test {
namespace {

using ::testing::HasSubstr;

/// Charges with a net sum, in and around a skewed cell of any orientation and handedness.
System random_system(int atoms, unsigned seed) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  System system;
  for (int k = 0; k < 9; ++k)
    system.cell.vectors[k / 3][k % 3] = (k % 4 == 0 ? 2 : 0) + 0.4 * uniform(random);
  if (seed % 2 == 0) std::swap(system.cell.vectors[0], system.cell.vectors[1]);
  for (int i = 0; i < 3 * atoms; ++i) system.positions.push_back(4 * uniform(random));
  for (int i = 0; i < atoms; ++i) system.charges.push_back(uniform(random));
  return system;
}

System strained(System system, int a, int b, double strain) {
  for (Vector3& vector : system.cell.vectors) vector[a] += strain * vector[b];
  for (std::size_t i = 0; i < system.positions.size(); i += 3)
    system.positions[i + a] += strain * system.positions[i + b];
  return system;
}

class MeshTest : public OnEachDevice {};
INSTANTIATE_TEST_SUITE_P(Devices, MeshTest, ::testing::Values(Device::cpu, Device::cuda), device_name);

TEST_P(MeshTest, ForcesPotentialsAndVirialAreDerivativesOfTheEnergy) {
  for (int trial = 0; trial < 24; ++trial) {
    SCOPED_TRACE(trial);
    System system = random_system(6, trial);
    system.exclusions = {{0, 1}, {2, 0}};
    const Parameters parameters{2,
                                1.3,
                                {8 + trial % 5, 9 + trial % 2, 8 + trial % 3},
                                3 + trial % 6,
                                static_cast<WindowShape>(trial / 6 % 2),
                                static_cast<SplitShape>(trial / 12),
                                0.25};
    Ewald ewald(parameters, Precision::f64, {.device = GetParam(), .tune_fft = false});
    const Coulomb::Terms exact = ewald.compute(system).total;
    const auto slope = [&](const std::function<void(System&, double)>& change) {
      constexpr double step = 1e-5;
      System up = system;
      System down = system;
      change(up, step);
      change(down, -step);
      return (ewald.compute(up).total.energy - ewald.compute(down).total.energy) / (2 * step);
    };
    const int a = trial % 3;
    const int b = trial / 3 % 3;
    const double force = -slope([&](System& changed, double step) { changed.positions[a] += step; });
    EXPECT_NEAR(exact.forces[a], force, 1e-5 + 1e-7 * std::abs(force));
    EXPECT_NEAR(exact.potentials[2], slope([&](System& changed, double step) { changed.charges[2] += step; }),
                1e-5);
    EXPECT_NEAR(exact.virial[a][b],
                0.5 * slope([&](System& changed, double step) { changed = strained(changed, a, b, step); }),
                1e-5);
  }
}

TEST_P(MeshTest, TheOptimalWindowsEnergyDoesNotJumpAtAGridPlane) {
  System system{
      Cell::from_lengths_and_angles({2, 2, 2}, {90, 90, 90}), {0.5, 0.3, 0.7, 1.1, 0.2, 0.9}, {1, -1}};
  Ewald ewald({2, 1, {8, 8, 8}, 4, WindowShape::optimal, SplitShape::gaussian, 0.25}, Precision::f64,
              {.device = GetParam(), .tune_fft = false});
  system.positions[0] = 0.5 - 1e-12;
  const double below = ewald.reciprocal(system).energy;
  system.positions[0] = 0.5 + 1e-12;
  EXPECT_NEAR(ewald.reciprocal(system).energy, below, 1e-8);
}

TEST_P(MeshTest, ReproducibleModeGivesTheSameBitsForAnyThreadsAndOrder) {
  const System system = random_system(5003, 1);
  System rotated = system;
  std::rotate(rotated.charges.begin(), rotated.charges.begin() + 1001, rotated.charges.end());
  std::rotate(rotated.positions.begin(), rotated.positions.begin() + 3003, rotated.positions.end());
  const Parameters parameters{3, 1, {12, 10, 18}, 5};
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    const auto run = [&](const System& atoms, int threads) {
      Coulomb::Terms terms;
      device::with_threads(threads, [&] {
        terms = Ewald(parameters, precision, {.device = GetParam(), .reproducible = true}).reciprocal(atoms);
      });
      return terms;
    };
    const Coulomb::Terms first = run(system, 1);
    const Coulomb::Terms tuned = Ewald(parameters, precision, {.device = GetParam()}).reciprocal(system);
    Coulomb::Terms second = run(rotated, 4);
    std::rotate(second.forces.begin(), second.forces.end() - 3003, second.forces.end());
    EXPECT_EQ(first.energy, second.energy);
    EXPECT_EQ(first.virial, second.virial);
    EXPECT_EQ(first.forces, second.forces);
    EXPECT_NEAR(first.energy, tuned.energy, (precision == Precision::f32 ? 1e-5 : 1e-10) * tuned.energy);
  }
}

TEST_P(MeshTest, SinglePrecisionFollowsDoubleInADenseSystemWithACluster) {
  System system = random_system(4000, 3);
  for (int i = 0; i < 3 * 1500; ++i) system.positions[i] *= 0.02;
  for (const int order : {3, 4, 5, 8}) {
    const Parameters parameters{3, 1, {17, 24, 20}, order};
    const Coulomb::Terms exact = Ewald(parameters, Precision::f64, {.tune_fft = false}).reciprocal(system);
    const double rms_force = rms_difference(exact.forces, std::vector<double>(exact.forces.size()));
    on_ranks(order % 2 == 0 ? 1 : 3, [&](const Ranks& ranks) {
      const Coulomb::Terms found =
          Ewald(parameters, Precision::f32, {.device = GetParam(), .tune_fft = false}, ranks)
              .reciprocal(share_of(system, *ranks));
      EXPECT_NEAR(found.energy, exact.energy, 1e-5 * exact.energy);
      EXPECT_LT(rms_difference(device::joined<double>(*ranks, found.forces), exact.forces), 1e-5 * rms_force);
    });
  }
}

TEST_P(MeshTest, RepeatedStepsFollowTheAtomsAndTheCell) {
  const Parameters parameters{3, 1, {12, 10, 14}, 4};
  for (const int count : {1, 2}) {
    on_ranks(count, [&](const Ranks& ranks) {
      Mesh<double> mesh(
          parameters,
          {.device = GetParam(), .atoms_on_device = GetParam() == Device::cuda, .tune_fft = false}, ranks);
      Queue& queue = mesh.queue();
      const Buffer memory = queue.allocate(sizeof(double) * 7 * 40);
      for (int step = 0; step < 12; ++step) {
        System whole = random_system(step < 10 ? 40 : 20, step);
        whole.cell = random_system(0, step / 5).cell;
        const System held = share_of(whole, *ranks);
        const std::size_t atoms = held.charges.size();
        const std::span forces(memory.data<double>(), 3 * atoms);
        const std::span positions(forces.data() + 3 * atoms, 3 * atoms);
        const std::span charges(positions.data() + 3 * atoms, atoms);
        queue.copy(positions.data(), held.positions.data(), positions.size_bytes());
        queue.copy(charges.data(), held.charges.data(), charges.size_bytes());
        const MeshResult found =
            mesh.compute({.cell = whole.cell, .virial = step == 9}, {positions, charges, forces});
        const Coulomb::Terms fresh = Ewald(parameters, Precision::f64, {.tune_fft = false}).reciprocal(whole);
        EXPECT_NEAR(found.energy, fresh.energy, 1e-9);
        EXPECT_LT(largest_difference(found.virial, step == 9 ? fresh.virial : Matrix3{}), 1e-9);
        EXPECT_LT(
            rms_difference(download<double>(queue, memory, 3 * atoms), share_of(fresh.forces, 3, *ranks)),
            1e-9);
      }
    });
  }
}

TEST_P(MeshTest, BadInputOnOneRankIsAnErrorOnAllAndTheMeshStaysUsable) {
  const System whole = random_system(30, 1);
  for (const int count : {1, 4}) {
    on_ranks(count, [&](const Ranks& ranks) {
      Ewald ewald({3, 1, {8, 8, 8}, 4}, Precision::f64, {.device = GetParam(), .reproducible = true}, ranks);
      const double energy = ewald.reciprocal(share_of(whole, *ranks)).energy;
      const auto refused = [&](const std::function<void(System&)>& damage) {
        System held = share_of(whole, *ranks);
        if (ranks->rank() == count / 2) damage(held);
        std::string message = testing::input_error([&] { static_cast<void>(ewald.reciprocal(held)); });
        EXPECT_NE(testing::input_error([&] { static_cast<void>(ewald.compute(held)); }), "(accepted)");
        EXPECT_EQ(ewald.reciprocal(share_of(whole, *ranks)).energy, energy);
        return message;
      };
      EXPECT_THAT(refused([](System& held) { held.positions[4] = NAN; }),
                  HasSubstr("the atom at index 1 lies at"));
      EXPECT_THAT(refused([](System& held) { held.positions[0] = -1e300; }),
                  HasSubstr("cells of the origin"));
      EXPECT_THAT(refused([](System& held) { held.charges[2] = INFINITY; }),
                  HasSubstr("index 2 has the charge"));
      EXPECT_THAT(refused([](System& held) { held.cell.vectors[2] = held.cell.vectors[0]; }),
                  HasSubstr("degenerate"));
      EXPECT_THAT(refused([](System& held) { held.cell.vectors[1][1] = NAN; }), HasSubstr("cell vector b"));
      EXPECT_THAT(refused([](System& held) { held.positions.pop_back(); }), HasSubstr("`positions` has"));
      if (count > 1) {
        EXPECT_THAT(refused([](System& held) { held.cell.vectors[0][0] += 0.1; }),
                    HasSubstr("differ in the cell"));
      }
    });
  }
}

TEST_P(MeshTest, TimersCoverThePhasesThatRan) {
  Ewald ewald({3, 1, {16, 16, 16}, 4}, Precision::f32,
              {.device = GetParam(), .tune_fft = false, .timers = true});
  static_cast<void>(ewald.reciprocal(random_system(1000, 1)));
  for (const Phase phase : {Phase::spread, Phase::halo, Phase::fft, Phase::solve, Phase::gather}) {
    EXPECT_GT(ewald.seconds()[static_cast<int>(phase)], 0);
  }
  EXPECT_EQ(ewald.seconds()[static_cast<int>(Phase::transpose)], 0);
}

TEST(MeshInput, BadParametersAreAnErrorOnAllRanks) {
  on_ranks(2, [](const Ranks& ranks) {
    const auto refused = [&](const Parameters& parameters, const MeshOptions& options = {}) {
      return testing::input_error([&] { Mesh<float>(parameters, options, ranks); });
    };
    EXPECT_THAT(refused({3, 1, {8, 8, 8 + ranks->rank()}, 4}), HasSubstr("ranks 0 and 1 differ"));
    EXPECT_THAT(refused({3, 1, {8, 8, 8}, 9}), HasSubstr("the order is 9"));
    EXPECT_THAT(refused({3, 1, {8, 3, 8}, 4}), HasSubstr("order 4 needs"));
    EXPECT_THAT(refused({3, 1, {8, -8, 8}, 4}), HasSubstr("1 to 8192 points"));
    EXPECT_THAT(refused({3, 1, {8000, 8000, 8000}, 4}), HasSubstr("use more ranks"));
    EXPECT_THAT(refused({NAN, 1, {8, 8, 8}, 4}), HasSubstr("beta is nan"));
    EXPECT_THAT(refused({3, 0, {8, 8, 8}, 4, WindowShape::b_spline, SplitShape::prolate}),
                HasSubstr("prolate split"));
    EXPECT_THAT(refused({3, 1, {8, 8, 8}, 4}, {.ranks = {2, 2}}), HasSubstr("rank grid of 2 x 2"));
  });
}

TEST(Exclusions, RemoveTheNearestImageAndNoOther) {
  const Cell skewed{{{{1, 0, 0}, {0.9, 0.5, 0}, {0, 0, 6}}}};
  System system{skewed, {0, 0, 0, 0.42, 0.2, 0, 0.1, 0, 2.9}, {1, -0.5, 0.25}};
  Ewald ewald({3, 2, {16, 16, 64}, 6}, Precision::f64, {.tune_fft = false});
  const double all_pairs = ewald.compute(system).total.energy;
  system.exclusions = {{0, 1}, {1, 0}, {0, 2}};
  system.positions[3] += 3;
  const double removed = 138.935457644382 * (-0.5 / std::hypot(0.42, 0.2) + 0.25 / std::hypot(0.1, 2.9));
  EXPECT_NEAR(ewald.compute(system).total.energy, all_pairs - removed, 1e-9);
}

TEST(Exclusions, LetTwoChargesShareAPlace) {
  const Cell cube = Cell::from_lengths_and_angles({2, 2, 2}, {90, 90, 90});
  Ewald ewald({3, 2, {16, 16, 16}, 6}, Precision::f64, {.tune_fft = false});
  System pair{cube, {0.3, 0.4, 0.5, 0.3, 0.4, 0.5}, {1.5, -0.5}};
  EXPECT_THAT(testing::input_error([&] { static_cast<void>(ewald.compute(pair)); }),
              HasSubstr("indices 0 and 1 lie at one place"));
  pair.exclusions = {{0, 1}};
  EXPECT_NEAR(ewald.compute(pair).total.energy, ewald.compute({cube, {0.3, 0.4, 0.5}, {1}}).total.energy,
              1e-9);
  pair.exclusions = {{0, 2}};
  EXPECT_THAT(testing::input_error([&] { static_cast<void>(ewald.compute(pair)); }),
              HasSubstr("exclusion (0, 2)"));
}

}  // namespace
}  // namespace ampforge::pme::test
