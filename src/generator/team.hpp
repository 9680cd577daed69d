#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "device/communicator.hpp"

namespace ampforge::generator {

/// Called now and then, on the run's own thread, with a stage's name and how much of it is done, from 0 to 1.
/// It may throw to stop the run.
using Progress = std::function<void(std::string_view stage, double done)>;

using Numbers = std::vector<double>;

/// The ranks and threads of a run. Work comes in numbered tasks, so their count changes no result.
/// A rank that throws leaves the others waiting: it must exit, which makes mpirun stop them.
class Team {
 public:
  enum class Audience : std::uint8_t { leader, all };

  /// Null stands for this process alone.
  Team(std::shared_ptr<device::Communicator> ranks, Progress progress);

  [[nodiscard]] int size() const { return ranks_->size(); }
  /// The leader holds the files and takes the decisions of production.
  [[nodiscard]] bool leads() const { return ranks_->rank() == 0; }

  /// Reports progress now, and again while tasks run.
  void report(std::string_view stage, double done);

  /// Collective. The results of all tasks in order; nothing on the ranks outside the audience.
  [[nodiscard]] std::vector<Numbers> share(std::size_t tasks, const std::function<Numbers(std::size_t)>& work,
                                           Audience audience);

  /// For strings and vectors of plain values.
  template <class List>
  void send(int peer, const List& list) {
    std::size_t count = list.size();
    transfer({peer, &count, sizeof(count)}, true);
    transfer({peer, const_cast<typename List::value_type*>(list.data()), count * sizeof(list[0])}, true);
  }

  template <class List>
  [[nodiscard]] List receive(int peer) {
    std::size_t count = 0;
    transfer({peer, &count, sizeof(count)}, false);
    List list(count, typename List::value_type{});
    transfer({peer, list.data(), count * sizeof(list[0])}, false);
    return list;
  }

  /// Collective.
  template <class List>
  [[nodiscard]] List from_leader(List list) {
    if (!leads()) return receive<List>(0);
    for (int peer = 1; peer < size(); ++peer) send(peer, list);
    return list;
  }

 private:
  void transfer(const device::Message& message, bool sends);

  std::shared_ptr<device::Communicator> ranks_;
  Progress progress_;
  std::string_view stage_;
  double done_ = 0;
};

}  // namespace ampforge::generator
