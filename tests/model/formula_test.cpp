#include "model/formula.hpp"

#include <rapidcheck.h>

#include <numbers>

#include "helpers.hpp"

namespace ampforge::model {
namespace {

Number calculate(const std::string& formula) {
  const Functions functions{{"step", {{"x", "y", "z"}, "y if x else z"}},
                            {"norm", {{"x"}, "x*x.conjugate()"}},
                            {"endless", {{"x"}, "endless(x) + endless(x)"}}};
  return evaluate(parse_formula(formula), {&functions, {{"x", {3, 4}}}});
}

TEST(Formula, FollowsPythonsPrecedence) {
  EXPECT_EQ(calculate("-2**2"), -4.0);
  EXPECT_EQ(calculate("2**3**2"), 512.0);
  EXPECT_EQ(calculate("2**-1*4"), 2.0);
  EXPECT_EQ(calculate("8/4/2 - 3 - -1"), -1.0);
  EXPECT_EQ(calculate("1/2"), 0.5);
  EXPECT_EQ(calculate("1.e1 + .5 + 2L + 1e-1j"), Number(12.5, 0.1));
}

TEST(Formula, ComputesInComplexNumbers) {
  EXPECT_EQ(calculate("complex(0,1)**2"), -1.0);
  EXPECT_EQ(calculate("complexconjugate(x) + x.real + im(x) + abs(x)"), Number(15, -4));
  EXPECT_EQ(calculate("cmath.sqrt(-4)"), Number(0, 2));
  EXPECT_EQ(calculate("cmath.log(-1)"), Number(0, std::numbers::pi));
}

TEST(Formula, CallsLibraryFunctionsWithTheirOwnArguments) {
  EXPECT_EQ(calculate("norm(2) + norm(x) + x"), Number(32, 4));
  EXPECT_EQ(calculate("step(1 < 2 and not 2 <= 1, 5, 6)"), 5.0);
  EXPECT_EQ(calculate("step(1 >= 2 or 1 != 1 or 1 > 1, 5, 6)"), 6.0);
  EXPECT_EQ(calculate("1 if x == x else undefined"), 1.0);
}

TEST(Formula, CancellationGivesAnExactZeroButSmallTermsSurvive) {
  EXPECT_EQ(calculate("0.1 + 0.2 - 0.3 + 1j"), Number(0, 1));
  EXPECT_EQ(calculate("1e-30 + 0"), 1e-30);
  EXPECT_GT(calculate("1 + 1e-12 - 1").real(), 0.9e-12);
}

TEST(Formula, NamesWhatIsWrong) {
  for (const auto& test :
       std::vector<std::pair<std::string, std::string>>{{"y", "'y' is not defined"},
                                                        {"(1", "never closed"},
                                                        {"1 +", "ends too early"},
                                                        {"1 2", "unexpected '2'"},
                                                        {"1.2.3", "no number"},
                                                        {"", "empty"},
                                                        {"norm(1, 2)", "takes 1 arguments"},
                                                        {"os.system(1)", "no function 'system'"},
                                                        {"endless(1)", "more than 16 deep"}}) {
    EXPECT_THAT(refusal([&] { return calculate(test.first); }), HasSubstr(test.second));
  }
}

TEST(Formula, LimitsDepthButNotLength) {
  const auto repeat = [](const std::string& text) {
    std::string result;
    for (int i = 0; i < 20'000; ++i) result += text;
    return result;
  };
  EXPECT_EQ(calculate(repeat("1*1+") + "0"), 20'000.0);
  for (const std::string& deep :
       {repeat("(") + "1" + repeat(")"), repeat("-") + "1", repeat("1**") + "1", "x" + repeat(".real"),
        repeat("not ") + "1", repeat("1 if 1 else ") + "1"}) {
    EXPECT_THAT(refusal([&] { return calculate(deep); }), HasSubstr("nested deeper than 200"));
  }
}

TEST(Formula, AnyTextGivesAValueOrAnInputError) {
  const std::vector<std::string> pieces{"x",    "1",     "(",  ")", "+", "-", "**", "*",    "/",
                                        ",",    ".",     "'",  "[", "]", "=", "<",  " if ", " else ",
                                        "norm", "cmath", "\\", "#", "{", ":", "}"};
  EXPECT_TRUE(rc::check([&] {
    std::string text;
    for (int n = *rc::gen::inRange(1, 12); n > 0; --n) text += *rc::gen::elementOf(pieces);
    RC_ASSERT(!refusal([&] { return calculate(text); }).empty());
  }));
}

}  // namespace
}  // namespace ampforge::model
