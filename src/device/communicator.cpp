#include "device/communicator.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <string>

#include "core/error.hpp"

namespace ampforge::device {
namespace {

class Alone final : public Communicator {
 public:
  [[nodiscard]] int rank() const override { return 0; }
  [[nodiscard]] int size() const override { return 1; }

  Completion start(std::span<const Message> sends, std::span<const Message> receives) override {
    AMPFORGE_EXPECT(sends.empty() && receives.empty());
    return [] {};
  }

  void all_to_all(const void* sent, void* received, std::size_t block_bytes) override {
    std::memcpy(received, sent, block_bytes);
  }
};

enum class Outcome { success, bad_input, failure };

}  // namespace

std::shared_ptr<Communicator> alone() { return std::make_shared<Alone>(); }

void join_bytes(Communicator& ranks, std::span<const std::byte> own,
                const std::function<void*(std::size_t)>& allocate) {
  const std::vector<std::size_t> sizes = from_each_rank(ranks, own.size());
  auto* next = static_cast<std::byte*>(allocate(std::accumulate(sizes.begin(), sizes.end(), std::size_t{0})));
  std::byte* own_copy = nullptr;
  std::vector<Message> receives;
  for (int peer = 0; peer < ranks.size(); next += sizes[peer++]) {
    if (peer == ranks.rank()) {
      own_copy = next;
    } else if (sizes[peer] > 0) {
      receives.push_back({peer, next, sizes[peer]});
    }
  }
  std::ranges::copy(own, own_copy);
  std::vector<Message> sends;
  for (int peer = 0; peer < ranks.size(); ++peer) {
    if (peer != ranks.rank() && !own.empty()) sends.push_back({peer, own_copy, own.size()});
  }
  ranks.start(sends, receives)();
}

void sum_over_ranks(Communicator& ranks, std::span<double> values) {
  if (ranks.size() == 1 || values.empty()) return;
  std::vector<double> sent;
  for (int peer = 0; peer < ranks.size(); ++peer) sent.insert(sent.end(), values.begin(), values.end());
  std::vector<double> received(sent.size());
  ranks.all_to_all(sent.data(), received.data(), values.size_bytes());
  std::ranges::fill(values, 0.0);
  for (std::size_t i = 0; i < received.size(); ++i) values[i % values.size()] += received[i];
}

void fail_together(Communicator& ranks, const std::function<void()>& work) {
  if (ranks.size() == 1) return work();
  Outcome outcome = Outcome::success;
  std::string message;
  try {
    work();
  } catch (const std::exception& error) {
    outcome = dynamic_cast<const InputError*>(&error) != nullptr ? Outcome::bad_input : Outcome::failure;
    message = error.what();
  }
  const std::vector<Outcome> outcomes = from_each_rank(ranks, outcome);
  const auto failed = [](Outcome other) { return other != Outcome::success; };
  const auto first = std::ranges::find_if(outcomes, failed);
  if (first == outcomes.end()) return;

  const auto culprit = first - outcomes.begin();
  if (culprit != ranks.rank()) message.clear();
  const std::vector<char> text = joined<char>(ranks, message);
  message.assign(text.begin(), text.end());
  if (!std::ranges::all_of(outcomes, failed)) message = fmt::format("rank {}: {}", culprit, message);
  if (*first == Outcome::bad_input) throw InputError("{}", message);
  throw RunError("{}", message);
}

}  // namespace ampforge::device
