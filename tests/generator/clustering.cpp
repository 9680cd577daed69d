#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <map>
#include <numeric>

#include "core/text.hpp"
#include "generator/cluster_scales.hpp"
#include "generator/given_process.hpp"
#include "generator/pole_weights.hpp"
#include "support/run_kernel.hpp"

namespace ampforge::clustering {
namespace {

using namespace generator;  // NOLINT(google-build-using-namespace): all that is tested is there
using graph::Real;
using invariants::Numbers;
using invariants::Point;

Numbers numbers_in(std::string_view text) {
  Numbers numbers;
  for (const std::string_view word : split_words(text)) numbers.push_back(parse_number(word).value_or(NAN));
  return numbers;
}

Settings clustering_settings(std::string_view assignments) {
  Settings settings{.dynamical_scale_choice = -1};
  for (const std::string_view assignment : split_words(assignments)) apply_setting(assignment, settings);
  return settings;
}

/// A subprocess with its legs as written. Identical particles are told apart, so that each diagram is a
/// guide.
struct ClusteredProcess {
  ClusteredProcess(const std::string& model_name, std::string_view text, std::string_view assignments)
      : model(invariants::built_in(model_name)),
        settings(clustering_settings(assignments)),
        recursion(single_subprocess(model, process::parse_process(model, text))),
        channels(model, recursion, 0, 0xAAAA),
        layout(model, settings, recursion, channels, positions()) {
    beams.sides[0].hadron = beams.sides[1].hadron = settings.has_hadron_beam();
  }

  [[nodiscard]] std::vector<int> positions() const {
    std::vector<int> in_order(recursion.legs.size());
    std::iota(in_order.begin(), in_order.end(), 0);
    return in_order;
  }

  /// On shell and in their rest frame, from their three-momenta in the laboratory.
  [[nodiscard]] Point momenta(const Numbers& components) const {
    Point point;
    for (std::size_t leg = 0; leg < recursion.legs.size(); ++leg) {
      kinematics::FourVector p{0, components[3 * leg], components[3 * leg + 1], components[3 * leg + 2]};
      p.e = sqrt(spatial_dot(p, p) + square(Real{model.mass(recursion.legs[leg].particle)}));
      point.push_back(p);
    }
    const Real boost = sqrt(point[1].e / point[0].e);
    for (kinematics::FourVector& p : point) p = boost_along_z(p, boost);
    return point;
  }

  /// The renormalisation scale, the event's scale, the product of the emissions', and those of the two
  /// densities.
  [[nodiscard]] std::vector<Real> scales(const graph::Table& table, const Point& point, const Real& channel,
                                         const Real& uniform) const {
    const ClusterScales found(
        settings, beams, layout, table,
        cluster(settings, layout, table, point, guide_in_channel(layout, table, channel, uniform)), {});
    const auto& [mu_r, mu_f] = found.scales();
    const auto relative_to_one = [&](const Real& q2) {
      return select(equal(q2, square(found.scales().mu_r)), 1, sqrt(q2));
    };
    return {mu_r,
            max(mu_f[0], mu_f[1]),
            settings.ickkw > 0 ? found.coupling_ratio(relative_to_one) : 1,
            found.density_scales()[0],
            found.density_scales()[1],
            select(found.passes(), 1, 0)};
  }

  /// The probability that the event gets these scales, which depend on its channel.
  [[nodiscard]] double chance_of(const Point& point, const Numbers& wanted) const {
    constexpr int draws = 4;
    const PoleWeights poles(channels, {.momenta = point, .energy = 2 * point[0].e});
    double chance = 0;
    for (int channel = 0; channel < std::ssize(channels.sampled); ++channel) {
      for (int draw = 0; draw < (layout.one_guide_each ? 1 : draws); ++draw) {
        const std::vector<Real> found =
            scales(graph::Table(layout.values), point, channel, (draw + 0.5) / draws);
        const auto agrees = [](double expected, const Real& value) {
          return std::abs(value.literal() / expected - 1) < 1e-4;
        };
        if (found.back().literal() > 0 && std::equal(wanted.begin(), wanted.end(), found.begin(), agrees))
          chance += poles.share(channel).literal() / (layout.one_guide_each ? 1 : draws);
      }
    }
    return chance;
  }

  const model::Model& model;
  Settings settings;
  Beams beams;
  process::Recursion recursion;
  Channels channels;
  ClusterTable layout;
};

// AMPFORGE_CLUSTERED_EVENTS names a longer file, whose figures are then printed.
TEST(Clustering, GivesTheScalesOfMadEventsEvents) {
  const char* other = std::getenv("AMPFORGE_CLUSTERED_EVENTS");
  const std::string text =
      read_text(other != nullptr ? other : AMPFORGE_TEST_DATA "/generator/clustered_events.txt");
  std::map<std::string, ClusteredProcess> processes;
  double events = 0;
  double possible = 0;
  double equal = 0;
  for (std::string_view line : split_lines(text)) {
    if (line.starts_with('#')) continue;
    std::vector<std::string> fields;
    for (std::size_t end = 0; end != std::string_view::npos; line.remove_prefix(end + 1))
      fields.emplace_back(line.substr(0, end = line.find('|')));
    const ClusteredProcess& own =
        processes.try_emplace(fields[0] + fields[1] + fields[2], fields[0], fields[1], fields[2])
            .first->second;
    const double chance = own.chance_of(own.momenta(numbers_in(fields[4])), numbers_in(fields[3]));
    EXPECT_GT(chance, 0) << fields[1] << '|' << fields[3];
    ++events;
    possible += chance > 0 ? 1 : 0;
    equal += chance;
  }
  EXPECT_GT(equal / events, 0.75);
  if (other != nullptr)
    fmt::print("{} events: {} possible, {:.4f} equal\n", events, possible, equal / events);
}

TEST(Clustering, KernelsAgreeWithTheHost) {
  const ClusteredProcess own("sm", "u g > e+ ve d g", "ickkw=1 xqcut=20");
  constexpr int events = 60;
  const auto channels = static_cast<int>(own.channels.sampled.size());
  const std::vector<Real> massless(4);
  std::mt19937 random(1);
  testing::Columns inputs(25);
  testing::Columns expected(6);
  for (int event = 0; event < events; ++event) {
    std::vector<Real> uniform(16);
    for (Real& number : uniform) number = std::uniform_real_distribution(0.0, 1.0)(random);
    Point point{{125, 0, 0, 125}, {125, 0, 0, -125}};
    std::ranges::copy(kinematics::rambo(250, massless, uniform).momenta, std::back_inserter(point));
    auto column = inputs.begin();
    for (const kinematics::FourVector& p : point) {
      for (const Real& component : {p.e, p.x, p.y, p.z}) column++->push_back(component.literal());
    }
    column->push_back(event % channels);
    for (int i = 0;
         const Real& scale : own.scales(graph::Table(own.layout.values), point, event % channels, 0.5))
      expected[i++].push_back(scale.literal());
  }
  graph::Trace trace;
  Point traced;
  for (int i = 0; i < 24; i += 4)
    traced.push_back(
        {trace.input(0, i), trace.input(0, i + 1), trace.input(0, i + 2), trace.input(0, i + 3)});
  for (int i = 0; const Real& scale : own.scales(trace.table(0), traced, trace.input(0, 24), 0.5))
    trace.output(1, i++, scale);
  const testing::Columns found =
      testing::run_kernel(trace.kernel(), backend::best_cpu_target(), inputs, 6, {}, own.layout.values);
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (int event = 0; event < events; ++event)
      EXPECT_NEAR(found[i][event], expected[i][event], 1e-5 * expected[i][event]);
  }
}

}  // namespace
}  // namespace ampforge::clustering
