#include <numbers>

#include "generator/given_process.hpp"

namespace ampforge::invariants {
namespace {

const Way any_frame{{.beams_along_z = false}};

/// A turn and a boost, neither of them along an axis.
FourVector in_another_frame(const FourVector& p) {
  const FourVector turned{p.e, (2 * p.x - p.y + 2 * p.z) / 3, (2 * p.x + 2 * p.y - p.z) / 3,
                          (2 * p.y + 2 * p.z - p.x) / 3};
  return boost_from_rest(turned, {std::sqrt(1 + 0.09 + 0.49 + 0.25), 0.3, -0.7, 0.5}, 1);
}

/// The point turned so that one leg moves exactly along z, forwards or backwards.
Point with_leg_along_z(Point point, std::size_t leg, double sign) {
  const Real size = sqrt(spatial_dot(point[leg], point[leg]));
  const FourVector target{point[leg].e, 0, 0, sign * size};
  const FourVector axis = point[leg] + target;
  for (FourVector& p : point) {
    const Real energy = p.e;
    p = 2 * spatial_dot(p, axis) / spatial_dot(axis, axis) * axis - p;
    p.e = energy;
  }
  point[leg] = target;
  return point;
}

Point with_leg_at_rest(Point point, std::size_t leg, double mass) {
  const FourVector frame{point[leg].e, -point[leg].x, -point[leg].y, -point[leg].z};
  for (FourVector& p : point) p = boost_from_rest(p, frame, mass);
  point[leg] = {mass, 0, 0, 0};
  return point;
}

void expect_lorentz_invariance(const GivenProcess& process) {
  const Point point = process.points(1)[0];
  std::vector<Point> frames{point, point};
  for (FourVector& p : frames[1]) p = in_another_frame(p);
  for (std::size_t leg = 0; leg < point.size(); ++leg) {
    if (process.mass(leg) > 50) frames.push_back(with_leg_at_rest(point, leg, process.mass(leg)));
    if (process.legs()[leg].incoming) continue;
    for (const double sign : {1, -1}) frames.push_back(with_leg_along_z(point, leg, sign));
  }
  const Numbers values = process(frames, any_frame);
  expect_close(values, Numbers(frames.size(), values[0]));
}

void expect_ward_identity(const GivenProcess& process, int leg) {
  const std::vector<Point> points = process.points(2);
  const Numbers physical = process(points);
  const Numbers longitudinal = process(points, {{.ward_leg = leg}});
  for (std::size_t i = 0; i < points.size(); ++i)
    EXPECT_LT(std::abs(longitudinal[i]), 1e-18 * physical[i]) << "for leg " << leg;
}

class Invariance : public ::testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(MatrixElement, Invariance,
                         ::testing::Values("g g > g g g", "g g > t t~ g", "u u > u u a QED=3",
                                           "a a > w+ w- z", "w+ g > t b~ h", "t > b u d~ g",
                                           "e+ e- > ta+ ta- a"));

TEST_P(Invariance, UnderGaugeTransformations) {
  const GivenProcess process(GetParam());
  for (int leg = 0; leg < std::ssize(process.legs()); ++leg) {
    if (process.particle(leg).spin == 3 && process.mass(leg) == 0) expect_ward_identity(process, leg);
  }
}

TEST_P(Invariance, UnderLorentzTransformations) { expect_lorentz_invariance(GivenProcess(GetParam())); }

TEST_P(Invariance, UnderBoostsAlongTheBeamsInTheKernelThatAssumesThem) {
  const GivenProcess process(GetParam());
  std::vector<Point> points = process.points(3);
  const Numbers expected = process(points, any_frame);
  for (Point& point : points) {
    for (FourVector& p : point) p = boost_along_z(p, process.legs()[1].incoming ? 0.4 : 1);
  }
  expect_close(process(points), expected);
}

TEST(MatrixElement, AWidthBreaksTheWardIdentity) {
  const GivenProcess process("g g > t t~ g", "sm");
  const std::vector<Point> point = process.points(1);
  EXPECT_GT(process(point, {{.ward_leg = 0}})[0], 1e-12 * process(point)[0]);
}

TEST(MatrixElement, IsInvariantAtHighMultiplicity) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "too slow under the sanitizers";
#endif
  for (const char* text : {"g g > t t~ g g g g", "u u~ > e+ e- g g g g g"}) {
    SCOPED_TRACE(text);
    const GivenProcess process(text);
    std::vector<Point> frames(2, process.points(1)[0]);
    for (FourVector& p : frames[1]) p = in_another_frame(p);
    const Numbers values = process(frames, any_frame);
    expect_close({values[1]}, {values[0]});
    EXPECT_LT(std::abs(process({frames[0]}, {{.ward_leg = 5}})[0]), 1e-18 * values[0]);
  }
}

TEST(MatrixElement, IsSymmetricInIdenticalParticles) {
  for (const auto& [text, first, second] : {std::tuple{"g g > t t~ g g", 4, 5},
                                            {"u u > u u g QED=2", 2, 3},
                                            {"e+ e- > e+ e- e+ e-", 3, 5},
                                            {"h h > z z h", 2, 3},
                                            {"u u > u u g", 0, 1}}) {
    SCOPED_TRACE(text);
    const GivenProcess process(text);
    std::vector<Point> points(2, process.points(1)[0]);
    std::swap(points[1][first], points[1][second]);
    const Numbers values = process(points, any_frame);
    expect_close({values[1]}, {values[0]});
  }
}

TEST(MatrixElement, DoesNotDependOnTheOrderThatParticlesAreWrittenIn) {
  const GivenProcess written("g u > e+ ve d g");
  std::vector<Point> points = written.points(3);
  const Numbers expected = written(points);
  for (Point& p : points) p = {p[1], p[0], p[5], p[4], p[2], p[3]};
  expect_close(GivenProcess("u g > g d e+ ve")(points, any_frame), expected);
}

TEST(MatrixElement, CrossedChannelsShareOneFunction) {
  // q q~ g g summed over all spins and colours. Source: Ellis, Stirling and Webber, "QCD and Collider
  // Physics", table 7.1.
  const auto summed = [](double s, double t, double u) {
    return std::pow(4 * std::numbers::pi * 0.118, 2) * (t * t + u * u) * (128 / (3 * t * u) - 96 / (s * s));
  };
  const std::vector<Point> points = GivenProcess("g g > g g").points(3);
  Numbers annihilation;
  Numbers fusion;
  Numbers scattering;
  for (const Point& p : points) {
    const double s = mass_squared(p[0] + p[1]).literal();
    const double t = mass_squared(p[0] - p[2]).literal();
    annihilation.push_back(summed(s, t, -s - t) / (36 * 2));
    fusion.push_back(summed(s, t, -s - t) / 256);
    scattering.push_back(-summed(t, s, -s - t) / 96);
  }
  expect_close(GivenProcess("u u~ > g g")(points), annihilation);
  expect_close(GivenProcess("g g > u u~")(points), fusion);
  expect_close(GivenProcess("u g > u g")(points), scattering);
}

TEST(MatrixElement, CrossingEveryLegChangesOnlyTheAverage) {
  // With the ratio of the numbers of incoming spins and colours.
  for (const auto& [forwards, backwards, ratio] :
       {std::tuple{"g b > t w-", "t w- > g b", 96.0 / 18}, {"ta+ ta- > z h", "z h > ta+ ta-", 4.0 / 3}}) {
    const GivenProcess process(forwards);
    std::vector<Point> points = process.points(3);
    Numbers expected = process(points);
    for (double& value : expected) value *= ratio;
    for (Point& p : points) p = {p[2], p[3], p[0], p[1]};
    expect_close(GivenProcess(backwards)(points, any_frame), expected);
  }
}

}  // namespace
}  // namespace ampforge::invariants
