#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "device/communicator.hpp"
#include "pme/box_sums.hpp"
#include "pme/layout.hpp"
#include "pme/queue.hpp"

namespace ampforge::pme {

/// Where a distributed calculation runs.
struct Team {
  std::shared_ptr<device::Communicator> ranks;
  std::shared_ptr<Queue> queue;
};

/// The array of each rank.
using Distribution = std::function<Layout(int rank)>;

/// Moves a periodic grid from one distribution to another. Each point of a target array gets the sum of all
/// points of all source arrays that have its index modulo the period, always in the same order. That one rule
/// covers halos of any width, empty slabs, a wrap onto the own rank, and the transpositions of an FFT.
class Redistribution {
 public:
  enum class Mode {
    separate,         ///< The target is another array.
    in_place_add,     ///< Source and target are one array. A point keeps its value and gains its images.
    in_place_assign,  ///< Source and target are one array. A point that is its own source is left alone.
  };

  /// Does not communicate. For the in-place modes, `run` gets pointers to the first points of the two boxes.
  Redistribution(Team team, Precision precision, const Index3& period, const Distribution& from,
                 const Distribution& to, Mode mode = Mode::separate);

  /// Collective. Packs, and does the part that needs no other rank. Never waits.
  void start(const void* from, void* to);
  /// Collective. Waits for the messages, and queues their unpacking. The host waits for the packing alone, so
  /// work that was queued since `start` runs on meanwhile.
  void finish(void* to);

  void run(const void* from, void* to) {
    start(from, to);
    finish(to);
  }

 private:
  /// The messages of one direction, end to end in a buffer.
  struct Mail {
    std::vector<device::Message> messages;
    std::size_t bytes = 0;
    Buffer packed;
    Buffer staged;  ///< A copy on the host, if the ranks cannot exchange `packed` itself.

    void add(int peer, std::size_t message_bytes);
    void allocate(Queue& queue, bool staging);
  };

  [[nodiscard]] bool communicates() const { return sent_.bytes + received_.bytes > 0; }

  Team team_;
  std::shared_ptr<Queue> transfers_;  ///< Beside the team's queue, on a GPU.
  bool staging_ = false;
  Mail sent_;
  Mail received_;
  BoxSums pack_;
  BoxSums local_;
  BoxSums unpack_;
  bool started_ = false;
  device::Communicator::Completion arrival_;
};

}  // namespace ampforge::pme
