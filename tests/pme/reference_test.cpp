#include "pme/reference.hpp"

#include "pme/ewald.hpp"
#include "pme/thread_ranks.hpp"

namespace ampforge::pme::test {
namespace {

constexpr std::array<std::array<int, 2>, 6> rank_grids{{{1, 1}, {2, 1}, {1, 2}, {2, 2}, {3, 2}, {8, 1}}};

/// The mesh terms of the whole system, from ranks that each hold a part.
Coulomb::Terms distributed_mesh(const System& whole, const Parameters& parameters, Precision precision,
                                MeshOptions options) {
  options.tune_fft = false;
  Coulomb::Terms result;
  on_ranks(options.ranks[0] * options.ranks[1], [&](const Ranks& ranks) {
    Coulomb::Terms terms = Ewald(parameters, precision, options, ranks).reciprocal(share_of(whole, *ranks));
    terms.forces = device::joined<double>(*ranks, terms.forces);
    if (ranks->rank() == ranks->size() - 1) result = terms;
  });
  return result;
}

/// Double agrees to the 12 digits in the files. Single is allowed what GROMACS's single precision differs by.
void expect_smooth_pme(const Row& row, Precision precision, const std::vector<MeshOptions>& variants) {
  const std::string name = row.text.at("system");
  const int order = static_cast<int>(row["order"]);
  const System system = reference_system(name);
  const std::vector<double> forces =
      vectors_of(read_table(name + ".forces.tsv"), order == 5 ? "openmm5" : "spme" + row.text.at("order"));
  const bool single = precision == Precision::f32;
  for (const MeshOptions& options : variants) {
    SCOPED_TRACE(fmt::format("{}, order {}, {} x {} ranks", name, order, options.ranks[0], options.ranks[1]));
    const Coulomb::Terms found =
        distributed_mesh(system, reference_parameters(name, order), precision, options);
    const double tolerance = (single ? 1e-5 : 1e-12) * row["e_recip"];
    EXPECT_NEAR(found.energy, row["e_recip"], tolerance);
    EXPECT_LT(largest_difference(found.virial, virial_of(row)), tolerance);
    EXPECT_LT(rms_difference(found.forces, forces), single ? 2e-3 : 5e-12 * (row["force_rms"] + 10));
  }
}

class ReferenceTest : public OnEachDevice {};
INSTANTIATE_TEST_SUITE_P(Devices, ReferenceTest, ::testing::Values(Device::cpu, Device::cuda), device_name);

TEST_P(ReferenceTest, MeshMatchesOnEveryRankGrid) {
  std::vector<MeshOptions> variants;
  variants.reserve(rank_grids.size());
  for (const auto& ranks : rank_grids) variants.push_back({.device = GetParam(), .ranks = ranks});
  for (const Row& row : read_table("results.tsv")) {
    if (row.text.at("source") != "spme") continue;
    expect_smooth_pme(row, Precision::f64, variants);
    expect_smooth_pme(row, Precision::f32, variants);
  }
}

TEST_P(ReferenceTest, MeshMatchesInEveryModeAndWithEmptySlabs) {
  const Row row = find_row("results.tsv", {{"system", "triclinic"}, {"source", "spme"}, {"order", "6"}});
  const Device device = GetParam();
  for (const Precision precision : {Precision::f32, Precision::f64}) {
    expect_smooth_pme(row, precision,
                      {{.device = device, .fft_on_host = true, .ranks = {1, 1}},
                       {.device = device, .fft_on_host = true, .ranks = {2, 2}, .timers = true},
                       {.device = device, .ranks = {23, 1}},
                       {.device = device, .ranks = {1, 22}}});
  }
  expect_smooth_pme(row, Precision::f32, {{.device = device, .ranks = {2, 1}, .reproducible = true}});
}

TEST_P(ReferenceTest, TwoStatesAndDispersionMatch) {
  const System system = reference_system("triclinic");
  const std::vector<Row> extra = read_table("triclinic.extra.tsv");
  std::vector<double> charges_b;
  std::vector<double> dispersion;
  std::vector<double> expected = vectors_of(extra, "ab_spme4");
  std::ranges::transform(expected, vectors_of(extra, "lj_spme4"), expected.begin(), std::plus{});
  for (const Row& row : extra) {
    charges_b.push_back(row["charge_b"]);
    dispersion.push_back(std::sqrt(row["c6"]));
  }
  const auto result_of = [](const char* name) {
    return find_row("extra_results.tsv", {{"case", name}, {"source", "spme"}});
  };
  Matrix3 virial = virial_of(result_of("lambda_0.3"));
  for (int k = 0; k < 9; ++k) virial[k / 3][k % 3] += virial_of(result_of("lj"))[k / 3][k % 3];

  for (const int count : {1, 4}) {
    on_ranks(count, [&](const Ranks& ranks) {
      Mesh<double> mesh(reference_parameters("triclinic", 4),
                        {.two_states = true, .dispersion_beta = 3, .device = GetParam(), .tune_fft = false},
                        ranks);
      const System held = share_of(system, *ranks);
      const std::vector<double> held_b = share_of(charges_b, 1, *ranks);
      std::vector<double> forces(held.positions.size());
      std::vector<double> potentials_b(held_b.size());
      const MeshResult found = mesh.compute(
          {system.cell, 0.3},
          {held.positions, held.charges, forces, {}, held_b, potentials_b, share_of(dispersion, 1, *ranks)});
      EXPECT_NEAR(found.coulomb_a, result_of("state_a")["e_recip"], 1e-8);
      EXPECT_NEAR(found.coulomb_b, result_of("state_b")["e_recip"], 1e-8);
      EXPECT_NEAR(found.dispersion, result_of("lj")["e_recip"], 1e-10);
      EXPECT_NEAR(found.energy - found.dispersion, result_of("lambda_0.3")["e_recip"], 1e-8);
      EXPECT_LT(largest_difference(found.virial, virial), 1e-8);
      EXPECT_LT(rms_difference(device::joined<double>(*ranks, forces), expected), 3e-9);
      const std::vector<double> all = device::joined<double>(*ranks, potentials_b);
      EXPECT_NEAR(std::inner_product(all.begin(), all.end(), charges_b.begin(), 0.0), 2 * found.coulomb_b,
                  1e-8);
    });
  }
}

TEST(RealSpace, MatchesTheConvergedTerms) {
  for (const Row& row : read_table("index.tsv")) {
    const std::string name = row.text.at("system");
    SCOPED_TRACE(name);
    const System system = reference_system(name);
    const std::vector<Row> table = read_table(name + ".forces.tsv");
    std::vector<double> forces = vectors_of(table, "ewald_total");
    std::ranges::transform(forces, vectors_of(table, "ewald_recip"), forces.begin(), std::minus{});
    on_ranks(3, [&](const Ranks& ranks) {
      const RealSpace found =
          real_space_of_held(share_of(system, *ranks), reference_parameters(name, 4), *ranks);
      const double tolerance = 1e-12 * std::abs(row["e_self"]);
      EXPECT_NEAR(found.pairs, row["e_real"], tolerance);
      EXPECT_NEAR(found.self, row["e_self"], tolerance);
      EXPECT_NEAR(found.background, row["e_background"], tolerance);
      EXPECT_LT(rms_difference(device::joined<double>(*ranks, found.forces), forces), 1e-7);
    });
  }
}

TEST(Ewald, EveryWindowAndSplitConvergesToTheSameTotal) {
  for (const std::string name : {"netcharge", "triclinic"}) {
    const Row total = find_row("results.tsv", {{"system", name}, {"source", "ewald_total"}});
    const std::vector<double> forces = vectors_of(read_table(name + ".forces.tsv"), "ewald_total");
    for (const WindowShape window : {WindowShape::b_spline, WindowShape::optimal}) {
      for (const SplitShape split : {SplitShape::gaussian, SplitShape::prolate}) {
        const Parameters parameters{
            split == SplitShape::gaussian ? 1.5 : 1.05, 3, {32, 32, 32}, 8, window, split, 0.08};
        const Coulomb found =
            Ewald(parameters, Precision::f64, {.tune_fft = false}).compute(reference_system(name));
        EXPECT_NEAR(found.total.energy, total["e_as_reported"], 1e-4);
        EXPECT_LT(largest_difference(found.total.virial, virial_of(total)), 1e-3);
        EXPECT_LT(rms_difference(found.total.forces, forces), 1e-4);
      }
    }
  }
}

}  // namespace
}  // namespace ampforge::pme::test
