#include "core/text.hpp"
#include "helpers.hpp"

namespace ampforge::pwa {
namespace {

std::vector<double> numbers_in(const std::string& path) {
  const std::string text = read_text(path);
  std::vector<double> numbers;
  for (const std::string_view word : split_words(text)) {
    if (const std::optional<double> number = parse_number(word)) numbers.push_back(*number);
  }
  return numbers;
}

class Reference : public ::testing::TestWithParam<std::string> {
 protected:
  InDataFolder place;
  Model model{read_configuration(GetParam() + ".cfg"), load_classes()};
  const Reaction& reaction = model.configuration().reactions[0];
  Events events = read_momenta(GetParam() + ".momenta", reaction.particles.size());
};

TEST_P(Reference, IntensitiesMatchAmpToolsOnEveryDevice) {
  for (const backend::Target target : backend::available_targets()) {
    SCOPED_TRACE(name(target));
    expect_close(intensities(model, events, target), numbers_in(GetParam() + ".intensity"), 1e-10);
  }
}

TEST_P(Reference, AmplitudesMatchAmpTools) {
  const std::vector<double> wanted = numbers_in(GetParam() + ".amplitudes");
  const auto columns = amplitude_kernel(model, reaction, backend::best_cpu_target()).evaluate(events);
  ASSERT_EQ(wanted.size(), 4 * columns.size());
  const double largest = std::abs(std::ranges::max(wanted, {}, [](double x) { return std::abs(x); }));
  for (std::size_t i = 0; i < wanted.size(); ++i)
    EXPECT_NEAR(columns[i % columns.size()][i / columns.size()], wanted[i], 1e-11 * largest);
}

INSTANTIATE_TEST_SUITE_P(Files, Reference,
                         ::testing::Values("threepi", "threepi_permute", "fivepi", "zlm", "vecps",
                                           "vecps_twobody", "twops"));

/// The intensity of one amplitude on the events of a reference file.
std::vector<double> wave_on(const std::string& name, const std::string& particles,
                            const std::string& factor) {
  const InDataFolder place;
  const Model model = model_of("reaction R gamma p " + particles +
                               "\nsum R S\ninitialize R::S::a cartesian 1 0\namplitude R::S::a " + factor);
  return intensities(model,
                     read_momenta(name + ".momenta", model.configuration().reactions[0].particles.size()));
}

TEST(Amplitudes, VectorOptionsAgreeInAllSpellings) {
  const auto wave = [](const std::string& options) {
    return wave_on("vecps_twobody", "a b c", "Vec_ps_refl 2 1 1 1 1 " + options);
  };
  expect_close(wave("45 0.35"), wave("0.7853981633974483 0.35"), 1e-10);
  expect_close(wave("polFraction=0.35 nobarrier polAngle=45"), wave("45 0.35 nobarrier"), 1e-12);
  expect_close(wave("polAngle=0 polFraction=0.3 omegagpi0 gHelicity=-1"), wave("0 0.3 omegagpi0 -1"), 1e-12);
}

TEST(Amplitudes, B1PiTakesSpinAndPolarisationApart) {
  const auto wave = [](const std::string& words) {
    return wave_on("fivepi", "pi- pi+ pi0 pi- pi+", "b1piAngAmp 1 " + words);
  };
  expect_close(wave("2 1 1 0 1 1 -1 polFraction=0.2"), wave("2e-1 1 1 0 1 1 -1"), 1e-12);
}

TEST(Amplitudes, PolarisationComesFromAHistogram) {
  const std::vector<double> ratio = wave_on("zlm", "a b", "Zlm 1 1 1 1 45 0 root/flat.root pol");
  std::vector<double> wanted = wave_on("zlm", "a b", "Zlm 1 1 1 1 45 0");
  const Events events = read_momenta(AMPFORGE_TEST_DATA "/pwa/zlm.momenta", 4);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const double bin = std::floor((events.columns[0][i] - 8.2) / 0.1);
    wanted[i] *= bin >= 0 && bin < 6 ? 1.3 + 0.02 * bin : 1;
  }
  expect_close(ratio, wanted, 1e-7);
}

TEST(Amplitudes, AnEnergyOutsideTheHistogramIsNamed) {
  const InDataFolder place;
  const Model model = model_of(
      "reaction R gamma p a b c\nsum R S\ninitialize R::S::a cartesian 1 0\n"
      "amplitude R::S::a Vec_ps_refl 1 0 0 1 1 0 root/flat.root pol");
  Events events = read_momenta("vecps_twobody.momenta", 5).pick(std::array<std::size_t, 1>{0});
  events.columns[0][0] = events.columns[3][0] = 9;
  EXPECT_THAT(input_error([&] { intensities(model, events); }), HasSubstr("outside the histogram"));
}

TEST(Amplitudes, ExchangingIdenticalPionsChangesNothing) {
  const InDataFolder place;
  const Model model(read_configuration("threepi.cfg"), load_classes());
  Events events = read_momenta("threepi.momenta", 5);
  std::swap_ranges(&events.columns[8], &events.columns[12], &events.columns[16]);
  expect_close(intensities(model, events), numbers_in("threepi.intensity"), 1e-10);
}

// D^a D^b is the sum over j of two couplings times D^j: a check of both functions, at any spin.
TEST(Spin, RotationsObeyTheClebschGordanSeries) {
  const Angles direction = angles({0.3, -0.8, 0.5});
  for (const auto& [a, b] : {std::pair{1, 1}, {2, 3}, {9, 11}}) {
    for (int m = -a; m <= a; ++m) {
      for (int n = -b; n <= b; n += 2) {
        Complex rest = conjugate_wigner(a, m, 1, direction) * conjugate_wigner(b, -1, n, direction);
        for (int j = 0; j <= a + b; ++j) {
          rest += -conjugate_wigner(j, m - 1, n + 1, direction) *
                  (clebsch_gordan(a, m, b, -1, j, m - 1) * clebsch_gordan(a, 1, b, n, j, n + 1));
        }
        EXPECT_LT(norm(rest).literal(), 1e-26);
      }
    }
  }
}

TEST(LineShapes, BarrierFactorsAreThoseOfAmpTools) {
  const double z = 2.5;
  const auto barrier = [&](int l) { return barrier_squared(l, z * 0.1973 * 0.1973).literal(); };
  EXPECT_NEAR(barrier(3), 277 * z * z * z / (z * std::pow(z - 15, 2) + 9 * std::pow(2 * z - 5, 2)), 1e-12);
  EXPECT_NEAR(barrier(4),
              12746 * std::pow(z, 4) / (std::pow(z * z - 45 * z + 105, 2) + 25 * z * std::pow(2 * z - 21, 2)),
              1e-12);
}

}  // namespace
}  // namespace ampforge::pwa
