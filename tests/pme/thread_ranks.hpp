#pragma once

#include <gtest/gtest.h>

#include <condition_variable>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "core/error.hpp"
#include "device/communicator.hpp"
#include "device/cuda.hpp"
#include "pme/queue.hpp"
#include "support/input_error.hpp"

namespace ampforge::pme::test {

using Ranks = std::shared_ptr<device::Communicator>;

/// Mail between threads that play ranks. Waiting in vain is an error, so a test that would hang fails.
class PostOffice {
 public:
  void send(int from, int to, const void* data, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    boxes_[{from, to}].emplace_back(static_cast<const char*>(data), bytes);
    arrived_.notify_all();
  }

  void receive(int from, int to, void* data, std::size_t bytes) {
    std::unique_lock lock(mutex_);
    std::deque<std::string>& box = boxes_[{from, to}];
    if (!arrived_.wait_for(lock, std::chrono::minutes(2), [&] { return !box.empty(); })) {
      throw RunError("rank {} waited in vain for rank {}", to, from);
    }
    if (box.front().size() != bytes) throw RunError("rank {} got a message of the wrong size", to);
    std::memcpy(data, box.front().data(), bytes);
    box.pop_front();
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrived_;
  std::map<std::pair<int, int>, std::deque<std::string>> boxes_;
};

class ThreadRank final : public device::Communicator {
 public:
  ThreadRank(PostOffice& office, int rank, int size) : office_(office), rank_(rank), size_(size) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  Completion start(std::span<const device::Message> sends,
                   std::span<const device::Message> receives) override {
    for (const device::Message& message : sends)
      office_.send(rank_, message.peer, message.data, message.bytes);
    return [this, expected = std::vector(receives.begin(), receives.end())] {
      for (const device::Message& message : expected)
        office_.receive(message.peer, rank_, message.data, message.bytes);
    };
  }

  void all_to_all(const void* sent, void* received, std::size_t bytes) override {
    for (int peer = 0; peer < size_; ++peer)
      office_.send(rank_, peer, static_cast<const char*>(sent) + peer * bytes, bytes);
    for (int peer = 0; peer < size_; ++peer)
      office_.receive(peer, rank_, static_cast<char*>(received) + peer * bytes, bytes);
  }

 private:
  PostOffice& office_;
  int rank_;
  int size_;
};

/// Runs `work` on `count` threads, each of which is a rank.
inline void on_ranks(int count, const std::function<void(const Ranks&)>& work) {
  PostOffice office;
  std::vector<std::thread> threads;
  threads.reserve(count);
  for (int rank = 0; rank < count; ++rank) {
    threads.emplace_back([&, rank] {
      try {
        work(std::make_shared<ThreadRank>(office, rank, count));
      } catch (const std::exception& error) {
        ADD_FAILURE() << "rank " << rank << " of " << count << ": " << error.what();
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
}

/// A test that runs on the CPU, and on the GPU if there is one.
class OnEachDevice : public ::testing::TestWithParam<Device> {
 protected:
  void SetUp() override {
    if (GetParam() == Device::cuda && !device::cuda::unavailable_reason().empty()) {
      GTEST_SKIP() << device::cuda::unavailable_reason();
    }
  }
};

inline std::string device_name(const ::testing::TestParamInfo<Device>& info) {
  return info.param == Device::cpu ? "cpu" : "cuda";
}

template <class T>
std::vector<T> download(Queue& queue, const Buffer& buffer, std::size_t count) {
  std::vector<T> values(count);
  queue.copy(values.data(), buffer.data(), count * sizeof(T));
  queue.wait();
  return values;
}

}  // namespace ampforge::pme::test
