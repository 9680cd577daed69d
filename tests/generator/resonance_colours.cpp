#include "generator/resonance_colours.hpp"

#include <gtest/gtest.h>

#include <set>

namespace ampforge::generator {
namespace {

using Found = std::vector<std::optional<Tags>>;

Found colours_of(const std::vector<ColouredResonance>& resonances, std::vector<Tags> legs) {
  return resonance_colours(resonances, legs, 2);
}

TEST(ResonanceColours, AreWhatTheProductsLeaveOpen) {
  // g g > (t > b g (w+ > u d~)) t~
  const std::vector<Tags> legs{{1, 2}, {2, 3}, {4, 0}, {1, 4}, {5, 0}, {0, 5}, {0, 3}};
  EXPECT_EQ(colours_of({{0b1111100, 8}, {0b0111100, 3}, {0b0110000, 1}, {0b0010100, 1}}, legs),
            (Found{Tags{1, 3}, Tags{1, 0}, Tags{0, 0}, std::nullopt}));
  EXPECT_EQ(colours_of({{0b1100, 6}}, {{1, 0}, {2, 0}, {1, 0}, {2, 0}}), (Found{Tags{1, -2}}));
  EXPECT_EQ(colours_of({{0b1100, -6}}, {{0, 1}, {0, 2}, {-3, 1}, {3, 2}}), (Found{Tags{-2, 1}}));
}

TEST(ResonanceColours, ATripletEndsAtItsJunction) {
  // u g > (triplet > d~ s~) singlet
  EXPECT_EQ(colours_of({{0b01100, 3}}, {{1, 0}, {2, 1}, {0, 3}, {0, 4}, {0, 0}}), (Found{Tags{2, 0}}));

  // u d > antitriplet > u d, with the two tensors multiplied out.
  std::vector<Tags> legs{{1, 0}, {2, 0}, {1, 0}, {2, 0}};
  const std::vector<ColouredResonance> single{{0b1100, -3}};
  EXPECT_EQ(resonance_colours(single, legs, 2), (Found{Tags{0, 5}}));
  EXPECT_EQ(legs, (std::vector<Tags>{{1, 0}, {2, 0}, {3, 0}, {4, 0}}));

  // g g > (triplet > d~ s~) (antitriplet > d s), likewise.
  legs = {{1, 2}, {2, 3}, {0, 3}, {0, 4}, {1, 0}, {4, 0}};
  const std::vector<ColouredResonance> pair{{0b001100, 3}, {0b110000, -3}};
  EXPECT_EQ(resonance_colours(pair, legs, 2), (Found{Tags{1, 0}, Tags{0, 3}}));
  EXPECT_EQ((std::set{legs[2][1], legs[3][1], legs[4][0], legs[5][0]}), (std::set{5, 6, 7, 8}));
}

}  // namespace
}  // namespace ampforge::generator
