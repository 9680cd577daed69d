#include "sampling/random.hpp"

#include <utility>

namespace ampforge::sampling {

std::array<Integer, 4> philox(std::array<Integer, 4> counter, std::array<Integer, 2> key) {
  for (int round = 0; round < 10; ++round) {
    const Integer first = multiply_low(counter[0], 0xD2511F53);
    const Integer second = multiply_low(counter[2], 0xCD9E8D57);
    counter = {second >> 32 ^ counter[1] ^ key[0], second, first >> 32 ^ counter[3] ^ key[1], first};
    key = {key[0] + 0x9E3779B9, key[1] + 0xBB67AE85};
  }
  for (Integer& word : counter) word = word & UINT32_MAX;
  return counter;
}

Real RandomStream::operator()() {
  if (spare_) return *std::exchange(spare_, std::nullopt);
  const std::array<Integer, 4> words = philox(counter_, key_);
  counter_[3] = counter_[3] + 1;
  const auto uniform = [](const Integer& high, const Integer& low) {
    return (to_real(high << 20 | low >> 12) + 0.5) * 0x1p-52;
  };
  spare_ = uniform(words[2], words[3]);
  return uniform(words[0], words[1]);
}

}  // namespace ampforge::sampling
