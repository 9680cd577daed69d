#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace ampforge::device {

/// Bytes on their way to or from another rank.
struct Message {
  int peer = 0;
  void* data = nullptr;
  std::size_t bytes = 0;
};

/// A group of ranks that work together. A collective call must be made by all of them, in the same order.
class Communicator {
 public:
  /// Returns once the messages have arrived and their memory is free again. Must be called once.
  using Completion = std::function<void()>;

  Communicator() = default;
  Communicator(const Communicator&) = delete;
  Communicator& operator=(const Communicator&) = delete;
  virtual ~Communicator() = default;

  [[nodiscard]] virtual int rank() const = 0;
  [[nodiscard]] virtual int size() const = 0;
  /// Whether messages may lie in GPU memory.
  [[nodiscard]] virtual bool reaches_gpu_memory() const { return false; }

  /// Starts messages to and from other ranks. Those between two ranks match in the order of their starts.
  [[nodiscard]] virtual Completion start(std::span<const Message> sends,
                                         std::span<const Message> receives) = 0;
  /// Collective. Block r of `sent` goes to rank r, and block r of `received` comes from it.
  virtual void all_to_all(const void* sent, void* received, std::size_t block_bytes) = 0;
};

/// This process by itself. It needs no MPI.
[[nodiscard]] std::shared_ptr<Communicator> alone();

/// Collective. Every rank's value, in the order of the ranks.
template <class T>
[[nodiscard]] std::vector<T> from_each_rank(Communicator& ranks, const T& value) {
  const std::vector<T> sent(ranks.size(), value);
  std::vector<T> received(sent);
  ranks.all_to_all(sent.data(), received.data(), sizeof(T));
  return received;
}

/// Collective. The ranks' bytes one after the other, in the memory that `allocate` gives for their total.
void join_bytes(Communicator& ranks, std::span<const std::byte> own,
                const std::function<void*(std::size_t)>& allocate);

/// Collective. The ranks' lists one after the other.
template <class T>
[[nodiscard]] std::vector<T> joined(Communicator& ranks, std::span<const T> own) {
  std::vector<T> all;
  join_bytes(ranks, std::as_bytes(own), [&](std::size_t bytes) -> void* {
    all.resize(bytes / sizeof(T));
    return all.data();
  });
  return all;
}

/// Collective. Sums each value over the ranks, in their order, so that all get the same bits.
void sum_over_ranks(Communicator& ranks, std::span<double> values);

/// Collective. Runs `work`, which must not communicate. If it throws on any rank, all ranks throw the
/// error of the lowest such rank: an InputError as such, and any other as a RunError.
void fail_together(Communicator& ranks, const std::function<void()>& work);

}  // namespace ampforge::device
