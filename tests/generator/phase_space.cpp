#include "generator/phase_space.hpp"
#include "generator/defaults.hpp"

#include <numbers>

#include "core/text.hpp"
#include "generator/given_process.hpp"
#include "generator/pole_weights.hpp"
#include "sampling/random.hpp"
#include "support/run_kernel.hpp"

namespace ampforge::invariants {
namespace {

using generator::Beams;
using sampling::RandomStream;

constexpr double picobarn_gev2 = 0.3893793721e9;

struct Estimate {
  double mean = 0, error = 0;
};

/// The mean of a traced weight, which gets random numbers and a table.
template <class Weight>
Estimate integrate_traced(std::span<const double> table, const Weight& weight_of) {
  constexpr int trials = 200'000;
  graph::Trace trace;
  RandomStream random(1, 0, trace.event_index());
  trace.output(1, 0, weight_of(random, trace.table(0)));
  Numbers values(table.begin(), table.end());
  values.push_back(0);
  const testing::Columns weights =
      testing::run_kernel(trace.kernel(), backend::best_cpu_target(), {Numbers(trials)}, 1, {}, values);
  double sum = 0;
  double squares = 0;
  for (const double weight : weights[0]) {
    sum += weight;
    squares += weight * weight;
  }
  return {sum / trials, std::sqrt(std::max(squares - sum * sum / trials, 0.0)) / trials};
}

/// A collision or decay whose matrix element is 1, and whose two hadrons have different densities.
class FlatProcess {
 public:
  FlatProcess(const std::string& text, const std::string& assignments) {
    const model::Model& model = built_in("sm");
    const process::Definition definition = process::parse_process(model, text);
    const process::Recursion recursion = single_subprocess(model, definition);
    generator::Settings settings;
    for (const std::string_view assignment : split_words(assignments)) apply_setting(assignment, settings);
    settle_settings(model, {&definition, 1}, settings);
    beams_ = make_beams(model, definition, settings);
    std::vector<generator::FinalParticle> finals;
    for (const process::Leg& leg : recursion.legs) {
      const model::Particle& particle = model.particles[leg.particle];
      if (leg.incoming) {
        incoming_masses_.push_back(model.value(particle.mass));
      } else {
        finals.push_back({particle.pdg, model.value(particle.mass)});
      }
    }
    cuts_.emplace(settings, finals);
    channels_.emplace(model, recursion);
  }

  [[nodiscard]] Estimate along_channels() const {
    const generator::PhaseSpace space(*channels_, *cuts_, beams_, incoming_masses_);
    return integrate_traced(space.table(), [&](RandomStream& random, const graph::Table& table) {
      const auto count = static_cast<double>(channels_->sampled.size());
      const Real channel = floor(count * random());
      const generator::Kinematics point =
          space.map(table, channel, draw(random, space.dimensions()), random());
      const Real weight = count * point.weight * generator::PoleWeights(*channels_, point).share(channel);
      const std::span finals = std::span(point.momenta).subspan(incoming_masses_.size());
      return select(point.open, observed(finals, point.x, point.boost, weight), 0);
    });
  }

  /// For two beams, of which a hadron's counts as massless.
  [[nodiscard]] Estimate with_rambo() const {
    return integrate_traced({}, [&](RandomStream& random, const graph::Table&) {
      std::array<Real, 2> x{1, 1};
      std::array<FourVector, 2> in;
      Real weight = picobarn_gev2;
      for (std::size_t side = 0; side < 2; ++side) {
        const generator::Beam& beam = beams_.sides[side];
        if (beam.hadron) {
          x[side] = square(random());
          weight *= 2 / sqrt(x[side]);
        }
        const double p = std::sqrt(beam.energy * beam.energy - beam.mass * beam.mass);
        in[side] = x[side] * FourVector{beam.energy, 0, 0, side == 0 ? p : -p};
      }
      const FourVector total = in[0] + in[1];
      const Real energy = sqrt(mass_squared(total));
      const std::vector<Real> masses(cuts_->masses().begin(), cuts_->masses().end());
      const auto point = kinematics::rambo(energy, masses, draw(random, 4 * static_cast<int>(masses.size())));
      weight *= point.weight / (4 * (in[1].e * in[0].z - in[0].e * in[1].z));
      Real threshold;
      for (const Real& mass : masses) threshold += mass;
      return select(energy > threshold, observed(point.momenta, x, (total.e + total.z) / energy, weight), 0);
    });
  }

 private:
  static std::vector<Real> draw(RandomStream& random, int count) {
    std::vector<Real> numbers(count);
    for (Real& number : numbers) number = random();
    return numbers;
  }

  [[nodiscard]] Real observed(std::span<const FourVector> finals, const std::array<Real, 2>& x,
                              const Real& boost, Real weight) const {
    Point laboratory;
    for (const FourVector& p : finals) laboratory.push_back(boost_along_z(p, boost));
    if (beams_.sides[0].hadron) weight *= square(1 - x[0]);
    if (beams_.sides[1].hadron) weight *= 1 - x[1];
    return select(cuts_->pass(laboratory), weight, 0);
  }

  Beams beams_;
  Numbers incoming_masses_;
  std::optional<generator::Cuts> cuts_;
  std::optional<generator::Channels> channels_;
};

void expect_agreement(const Estimate& found, const Estimate& expected) {
  const double error = std::hypot(found.error, expected.error);
  EXPECT_LT(error, 0.03 * expected.mean);
  EXPECT_NEAR(found.mean, expected.mean, 4 * error + 1e-10 * expected.mean);
}

TEST(PhaseSpace, AgreesWithRamboWithinCuts) {
  for (const auto& [text, settings] : {
           std::pair{"e+ e- > mu+ mu- a", "ebeam1=90 ebeam2=20"},
           {"e+ e- > u u~ g g", "ebeam1=100 ebeam2=100 mmjj=30"},
           {"w+ z > t b~ h", "ebeam1=700 ebeam2=150"},
           {"g g > t t~ g", "ebeam1=1000 ebeam2=1000 ptj=50"},
           {"g g > g g g", "ebeam1=500 ebeam2=200 ptj=40 etaj=1.5 drjj=1"},
           {"u u~ > e+ e-", "lpp2=-1 ebeam1=400 ebeam2=100 etal=1 mmll=50 mmllmax=150"},
           {"e- u > e- u g", "ebeam1=30 ebeam2=900 etaj=2"},
           {"u e- > d ve", "ebeam1=900 ebeam2=30 etaj=2"},
       }) {
    SCOPED_TRACE(text);
    const FlatProcess process(text, settings);
    expect_agreement(process.along_channels(), process.with_rambo());
  }
}

TEST(PhaseSpace, HasTheExactVolumeOfADecay) {
  using std::numbers::pi;
  // One massive and two massless daughters, as in muon decay: r is the squared ratio of the masses.
  const double r = std::pow(4.7 / 173, 2);
  const double volume = 173 * 173 / (256 * pi * pi * pi) * (1 - r * r + 2 * r * std::log(r));
  expect_agreement(FlatProcess("t > b e+ ve", "").along_channels(), {volume / (2 * 173)});
  expect_agreement(FlatProcess("z > e+ e-", "").along_channels(), {1 / (16 * pi * 91.188)});
}

TEST(PhaseSpace, HasTheExactVolumeOfOneParticle) {
  // The integral over rapidity of (1 - x1)^2 (1 - x2) at x1 x2 = tau, times pi / M^4.
  const double tau = 91.188 * 91.188 / (4 * 900 * 100);
  const double luminosity = -(1 + 2 * tau) * std::log(tau) - (3 + tau) * (1 - tau) + (1 - tau * tau) / 2;
  expect_agreement(FlatProcess("u u~ > z", "ebeam1=900 ebeam2=100").along_channels(),
                   {picobarn_gev2 * std::numbers::pi / std::pow(91.188, 4) * luminosity});
}

}  // namespace
}  // namespace ampforge::invariants
