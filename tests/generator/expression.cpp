#include "generator/expression.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "support/input_error.hpp"

namespace ampforge::expressions {
namespace {

using generator::Expression;
using ::testing::HasSubstr;

const std::vector<generator::FinalParticle> particles{{21}, {-11}, {2}, {12}};
const std::vector<generator::DecayedParticle> decayed{{24, 80, 2, 0b1010}};
const std::vector<kinematics::FourVector> momenta{
    {50, 30, 0, 40}, {13, 0, 5, -12}, {100, -60, -80, 0}, {85, 0, 75, 40}};

double value(std::string_view text) {
  return Expression(text, Expression::Kind::number, 4, particles, decayed).number(momenta).literal();
}

bool holds(std::string_view text) {
  return Expression(text, Expression::Kind::truth, 4, particles, decayed).truth(momenta).literal;
}

std::string fault(const std::string& text) {
  return testing::input_error([&] { static_cast<void>(Expression(text, Expression::Kind::truth, 4)); });
}

TEST(Expression, FollowsTheRulesOfArithmetic) {
  EXPECT_DOUBLE_EQ(value("1 + 2*3 - 8/4/2"), 6);
  EXPECT_DOUBLE_EQ(value("-2^2 + 2**3^2 + (-2)^3"), 500);
  EXPECT_DOUBLE_EQ(value("1.5D2 + 1e-1 + .5"), 150.6);
  EXPECT_DOUBLE_EQ(value("MAX(min(1, 2), sqrt(9)) * cos(pi)"), -3);
  EXPECT_TRUE(holds("1 < 2 <= 2 and not 1 > 2 or 1 == 0"));
  EXPECT_FALSE(holds("1 < 3 < 2 || 1 != 1"));
}

TEST(Expression, ListsAreOrderedByFallingPt) {
  EXPECT_DOUBLE_EQ(value("pt(j[1])"), 100);
  EXPECT_DOUBLE_EQ(value("pt(j[-1])"), 30);
  EXPECT_DOUBLE_EQ(value("pt((j + nu)[2])"), 75);
  EXPECT_DOUBLE_EQ(value("ht(all) + count(pdg(21, 2, 11))"), 212);
  EXPECT_DOUBLE_EQ(value("pt(pdg(24)[1])"), 80);
  EXPECT_DOUBLE_EQ(value("m(l + nu)"), std::sqrt(98 * 98 - 80 * 80 - 28 * 28));
  EXPECT_NEAR(value("eta(j[2])"), std::log(3), 1e-12);
  EXPECT_NEAR(value("dr(j[2], l)"), std::hypot(std::log(15), std::numbers::pi / 2), 1e-12);
  EXPECT_NEAR(value("min_dr(j, j) - dr(j[1], j[2])"), 0, 1e-12);
}

TEST(Expression, AMissingParticleHasNoMomentumAndNoDirection) {
  EXPECT_EQ(value("pt(j[3]) + m(b)"), 0);
  EXPECT_FALSE(holds("abs(eta(j[3])) < 5 or dr(j[1], a) >= 0"));
}

TEST(Expression, FaultsNameTheirCause) {
  EXPECT_THAT(fault("ptt(j) > 1"), HasSubstr("did you mean 'pt'"));
  EXPECT_THAT(fault("pt(j)"), HasSubstr("needs a condition"));
  EXPECT_THAT(fault("j > 1"), HasSubstr("not particles"));
  EXPECT_THAT(fault("dr(j) > 1"), HasSubstr("2 arguments"));
  EXPECT_THAT(fault("pt(j[0]) > 1"), HasSubstr("count from 1"));
  EXPECT_THAT(fault("pt(j > 1"), HasSubstr("not particles"));
  EXPECT_THAT(fault("pt(j) > "), HasSubstr("ends"));
  EXPECT_THAT(fault("pt(j) = 1"), HasSubstr("'= 1'"));
  EXPECT_THAT(fault(std::string(5000, '(')), HasSubstr("nests"));
}

}  // namespace
}  // namespace ampforge::expressions
