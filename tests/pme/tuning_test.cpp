#include "pme/tuning.hpp"

#include <gmock/gmock.h>

#include "pme/ewald.hpp"
#include "pme/reference.hpp"
#include "pme/thread_ranks.hpp"

namespace ampforge::pme::test {
namespace {

using ::testing::HasSubstr;

/// Against the stored converged forces, of which the tuner knows nothing.
double true_error(const std::string& name, const Parameters& parameters,
                  Precision precision = Precision::f64) {
  return rms_difference(
      Ewald(parameters, precision, {.tune_fft = false}).compute(reference_system(name)).total.forces,
      vectors_of(read_table(name + ".forces.tsv"), "ewald_total"));
}

TEST(Tuning, MeetsTheRequestWithoutOverdoingIt) {
  for (const std::string name : {"triclinic", "netcharge"}) {
    for (const Request& request :
         {Request{1, Precision::f32}, Request{1e-2}, Request{1e-5},
          Request{0.3, Precision::f32, WindowShape::optimal},
          Request{1e-3, Precision::f64, WindowShape::optimal, SplitShape::prolate}}) {
      SCOPED_TRACE(fmt::format("{} to {}", name, request.force_error));
      const Choice choice = choose_parameters(reference_system(name), request, *device::alone());
      const double error = true_error(name, choice.parameters, request.precision);
      EXPECT_LE(error, request.force_error);
      EXPECT_GT(error, request.force_error / 5);
      EXPECT_NEAR(choice.force_error, error, 0.03 * request.force_error);
    }
  }
}

TEST(Tuning, KeepsWhatIsFixedAndGivesAllRanksTheSame) {
  on_ranks(3, [](const Ranks& ranks) {
    const System held = share_of(reference_system("outside"), *ranks);
    const Parameters chosen =
        choose_parameters(held, {.force_error = 0.1, .beta = 3.47, .order = 5}, *ranks).parameters;
    EXPECT_EQ(chosen.beta, 3.47);
    EXPECT_EQ(chosen.order, 5);
    EXPECT_LE(true_error("outside", chosen), 0.1);
  });
}

TEST(Tuning, MeasuresTheErrorOfGivenParameters) {
  const Row row = find_row("results.tsv", {{"system", "netcharge"}, {"source", "spme"}, {"order", "4"}});
  EXPECT_NEAR(measure_force_error(reference_system("netcharge"), reference_parameters("netcharge", 4),
                                  Precision::f64),
              row["force_rms_diff_ewald"], 0.01);
}

TEST(Tuning, RefusesWhatCannotBeMet) {
  const auto refused = [](const Request& request) {
    return testing::input_error([&] {
      static_cast<void>(choose_parameters(reference_system("outside"), request, *device::alone()));
    });
  };
  EXPECT_THAT(refused({0}), HasSubstr("must be positive"));
  EXPECT_THAT(refused({1e-9, Precision::f32}), HasSubstr("this precision"));
  EXPECT_THAT(refused({.force_error = 1e-3, .cutoff = 0.5, .beta = 2}), HasSubstr("cannot be met"));
  EXPECT_THAT(refused({.force_error = 1e-3, .grid = Index3{8, 8, 8}}), HasSubstr("cannot be met"));
}

TEST(Tuning, TakesASystemWithoutCharge) {
  const System neutral{Cell::from_lengths_and_angles({2, 2, 2}, {90, 90, 90}), {0, 0, 0}, {0}};
  EXPECT_EQ(choose_parameters(neutral, {}, *device::alone()).force_error, 0);
}

}  // namespace
}  // namespace ampforge::pme::test
