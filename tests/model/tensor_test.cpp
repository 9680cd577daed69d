#include "model/tensor.hpp"

#include <rapidcheck.h>

#include <array>
#include <cmath>
#include <map>

#include "helpers.hpp"

namespace ampforge::model {
namespace {

std::string expanded(const std::string& structure) { return to_string(expand_tensor(structure)); }

TEST(Tensor, MultipliesOutAndKeepsNamesAndIndices) {
  EXPECT_EQ(expanded("Gamma(3,2,-1)*(ProjM(-1,1) - 2*ProjP(-1,1))/4."),
            "(0.25,0) Gamma(3,2,-1) ProjM(-1,1) + (-0.5,0) Gamma(3,2,-1) ProjP(-1,1)");
  EXPECT_EQ(expanded("-(complex(0,1)*cmath.sqrt(4)*Metric(1003,2003))"), "(0,-2) Metric(1003,2003)");
  EXPECT_EQ(expanded("Identity(1,2)"), "(1,0) Identity(1,2)");
  EXPECT_EQ(expanded("1"), "(1,0)");
  EXPECT_EQ(expanded("f(1,2,'a1')*f(\\'a1\\',3,4)"), "(1,0) f(1,2,-1000) f(-1000,3,4)");
}

TEST(Tensor, PowersGetSummedIndicesOfTheirOwn) {
  EXPECT_EQ(expanded("P(-1,1)**2"), "(1,0) P(-1,1) P(-1,1)");
  EXPECT_EQ(expanded("P(-1,1)**2*P(-1,2)**2"), "(1,0) P(-1,1) P(-1,1) P(-2,2) P(-2,2)");
  EXPECT_EQ(expanded("P(-1,2)*P(-1,1)**2*P(-1,3)"), "(1,0) P(-1,2) P(-2,1) P(-2,1) P(-1,3)");
}

/// Contracts Euclidean two-vectors, P(index, leg).
double contract(const TensorSum& sum, const std::array<std::array<int, 2>, 3>& vectors) {
  double total = 0;
  for (const TensorProduct& product : sum) {
    std::map<int, std::array<int, 2>> by_index;
    for (const TensorFactor& factor : product.factors) {
      auto& components = by_index.try_emplace(factor.indices[0], std::array{1, 1}).first->second;
      for (const int i : {0, 1}) components.at(i) *= vectors.at(factor.indices[1] - 1).at(i);
    }
    double value = product.coefficient.real();
    for (const auto& [index, components] : by_index) value *= components[0] + components[1];
    total += value;
  }
  return total;
}

TEST(Tensor, PowersEqualThoseOfTheContractedValue) {
  EXPECT_TRUE(rc::check([] {
    std::array<std::array<int, 2>, 3> vectors{};
    for (auto& vector : vectors) vector = {*rc::gen::inRange(-5, 6), *rc::gen::inRange(-5, 6)};
    const int n = *rc::gen::inRange(0, 3);
    const auto value = [&](const std::string& text) { return contract(expand_tensor(text), vectors); };
    const std::string scalar = "(P(-1,1)*P(-1,2) - 2*P(-2,3)**2)";
    const std::string vector = "(P(-2,1) + P(-2,2))";
    RC_ASSERT(value(fmt::format("{}**{} * {}**{}", scalar, n, vector, 2 * n)) ==
              std::pow(value(scalar) * value(vector + "*" + vector), n));
  }));
}

TEST(Tensor, NamesWhatItCannotExpand) {
  for (const auto& test :
       std::vector<std::pair<std::string, std::string>>{{"AAA*Metric(1,2)", "no polynomial"},
                                                        {"Metric(1,2)/P(1,1)", "form factor"},
                                                        {"P(-1,1)", "does not occur twice"},
                                                        {"P(1.5,1)", "an index"},
                                                        {"P(1,1)**100", "an exponent"},
                                                        {"P(1,1)/0", "not finite"},
                                                        {"(P(1,1)**60)**2", "more than 64 factors"}}) {
    EXPECT_THAT(refusal([&] { return expand_tensor(test.first); }), HasSubstr(test.second));
  }
  std::string wide = "(1";
  for (int i = 0; i < 400; ++i) wide += "+P(1,1)";
  EXPECT_THAT(refusal([&] { return expand_tensor(wide + ")**2"); }), HasSubstr("more than 100000 terms"));
}

}  // namespace
}  // namespace ampforge::model
