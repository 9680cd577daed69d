#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "graph/complex.hpp"
#include "graph/kernel.hpp"

namespace ampforge::graph {
namespace {

class Tracing : public ::testing::Test {
 protected:
  /// Of a kernel that writes these values.
  std::uint64_t operations(std::initializer_list<Real> values) {
    for (int column = 0; const Real& value : values) trace.output(1, column++, value);
    return trace.kernel().operations();
  }

  Trace trace;
  Real a = trace.input(0, 0), b = trace.input(0, 1), c = trace.input(0, 2);
};

TEST_F(Tracing, FindsExactZeros) {
  for (const Real& zero : {a * 0, a - a, a * b - b * a, (a - b) + (b - a), 0 / a, 2 * a * b - a * (2 * b),
                           select(a < b, a - a, Real{0})}) {
    EXPECT_TRUE(zero.is_literal() && zero.is_zero());
  }
}

TEST_F(Tracing, SharesSubexpressions) { EXPECT_EQ(operations({sqrt(a * b), sqrt(b * a), sqrt(-a * -b)}), 2); }

TEST_F(Tracing, CarriesSignsAndConstantsForFree) { EXPECT_EQ(operations({(2 * a) * (-b / 4) * -2}), 1); }

TEST_F(Tracing, FusesAProductThatOnlyOneSumUses) { EXPECT_EQ(operations({c - a * b}), 1); }

TEST_F(Tracing, DropsWhatNoOutputNeeds) {
  static_cast<void>(exp(a / c));
  EXPECT_EQ(operations({a + b}), 1);
}

TEST_F(Tracing, MultipliesByARealComplexNumberInHalfTheOperations) {
  const Complex product = Complex{a, b} * Complex{0, 1} * Complex{0, -c};
  EXPECT_EQ(operations({product.re, product.im}), 2);
}

TEST_F(Tracing, WidensWherePrecisionsMeet) {
  const Real narrow = convert(a, Type::f32);
  EXPECT_EQ((narrow * narrow + 0.1).type(), Type::f32);
  EXPECT_EQ((narrow * b).type(), Type::f64);
}

TEST(Literals, AreEvaluatedAtOnce) {
  EXPECT_DOUBLE_EQ((integer_power(Real{2}, -3) + sqrt(Real{9}) * abs(Real{-2})).literal(), 6.125);
  EXPECT_EQ(select((Real{1} < 2) & !equal(1, 2), Real{3}, Real{4}).literal(), 3);
  EXPECT_EQ(clamp(NAN, 1, 2).literal(), 1);
  EXPECT_EQ(to_real(multiply_low(to_integer(0x1p32 + 3), 5) << 1).literal(), 30);
}

TEST(Table, FindsTheLastValueThatIsNotAbove) {
  const std::vector<double> values{1, 2, 4, 8, 16, 32, 64};
  for (int count = 1; count <= std::ssize(values); ++count) {
    for (const double value : {0.0, 1.0, 3.0, 4.0, 31.0, 32.0, 99.0}) {
      const auto after = std::upper_bound(values.begin() + 1, values.begin() + count, value);
      EXPECT_EQ(Table(values).find(value, count).literal(), after - values.begin() - 1);
    }
  }
}

}  // namespace
}  // namespace ampforge::graph
