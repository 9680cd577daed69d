#include "generator/team.hpp"

#include <chrono>
#include <thread>

#include "device/threads.hpp"

namespace ampforge::generator {

Team::Team(std::shared_ptr<device::Communicator> ranks, Progress progress)
    : ranks_(ranks ? std::move(ranks) : device::alone()), progress_(std::move(progress)) {}

void Team::report(std::string_view stage, double done) {
  stage_ = stage;
  done_ = done;
  progress_(stage, done);
}

void Team::transfer(const device::Message& message, bool sends) {
  if (message.bytes == 0) return;
  const std::span own(&message, 1);
  ranks_->start(own.first(sends ? 1 : 0), own.first(sends ? 0 : 1))();
}

std::vector<Numbers> Team::share(std::size_t tasks, const std::function<Numbers(std::size_t)>& work,
                                 Audience audience) {
  using Clock = std::chrono::steady_clock;
  const std::size_t ranks = size();
  const std::size_t rank = ranks_->rank();
  const std::thread::id caller = std::this_thread::get_id();
  Clock::time_point reported = Clock::now();
  std::vector<Numbers> results(tasks);
  device::parallel_for((tasks + ranks - 1 - rank) / ranks, [&](std::size_t turn) {
    results[turn * ranks + rank] = work(turn * ranks + rank);
    if (std::this_thread::get_id() != caller || Clock::now() - reported < std::chrono::milliseconds(100))
      return;
    reported = Clock::now();
    progress_(stage_, done_);
  });
  if (ranks == 1) return results;

  // Each result travels after its length.
  Numbers own;
  for (std::size_t task = rank; task < tasks && (audience == Audience::all || !leads()); task += ranks) {
    own.push_back(static_cast<double>(results[task].size()));
    own.insert(own.end(), results[task].begin(), results[task].end());
  }
  const auto unpack = [&](std::size_t peer, std::span<const double> packed) {
    for (std::size_t task = peer; task < tasks; task += ranks) {
      const std::span result = packed.subspan(1, static_cast<std::size_t>(packed[0]));
      results[task].assign(result.begin(), result.end());
      packed = packed.subspan(1 + result.size());
    }
    return packed;
  };
  if (audience == Audience::all) {
    const Numbers all = device::joined<double>(*ranks_, own);
    std::span<const double> rest = all;
    for (std::size_t peer = 0; peer < ranks; ++peer) rest = unpack(peer, rest);
  } else if (leads()) {
    for (int peer = 1; peer < size(); ++peer) unpack(peer, receive<Numbers>(peer));
  } else {
    send(0, own);
    return {};
  }
  return results;
}

}  // namespace ampforge::generator
