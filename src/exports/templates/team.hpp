// The tabled algorithm. A team of threads works on a few events at once. In each round, every group of
// `team_events` threads runs one item of a list, each thread for its own event.
#pragma once

#include <algorithm>

#include "kernel.hpp"
#include "tables.hpp"

namespace exported_process {

static_assert(team_threads % team_events == 0);
constexpr unsigned round_items = team_threads / team_events;
constexpr unsigned short idle = 0xFFFF;

/// The items, round by round, and a spare round that is read ahead. `lockstep_threads` is the width of the
/// device's warps. Each warp gets items of one routine, which is faster; any width gives the same values.
inline std::vector<Item> list_items(unsigned lockstep_threads) {
  const unsigned together = std::clamp(lockstep_threads / team_events, 1U, round_items);
  std::vector<Item> items;
  for (const Step& step : step_table()) {
    for (unsigned row = 0; row < step.rows; ++row)
      items.push_back({static_cast<unsigned short>(step.routine), 0, step.first_word + row * step.row_words});
    while (items.size() % (step.barrier_after ? round_items : together) != 0) items.push_back({idle, 0, 0});
    for (unsigned back = 1; step.barrier_after && back <= round_items; ++back)
      items[items.size() - back].barrier_after = 1;
  }
  items.resize(items.size() + round_items, {idle, 0, 0});
  return items;
}

/// The tables on the device, and the arguments that lead to them.
class DeviceTables {
 public:
  explicit DeviceTables(unsigned lockstep_threads) : DeviceTables(list_items(lockstep_threads)) {}

  [[nodiscard]] Arguments arguments(const Events& events) const {
    Arguments result{events, items_.data(), rounds_, words_.data(), coefficients_.data(), {}};
    std::copy(parameters_.begin(), parameters_.end(), result.parameters);
    return result;
  }

 private:
  explicit DeviceTables(const std::vector<Item>& items)
      : items_(items), rounds_(static_cast<unsigned>(items.size()) / round_items - 1) {}

  DeviceArray<Item> items_;
  unsigned rounds_;
  DeviceArray<unsigned> words_{word_table()};
  DeviceArray<double> coefficients_{coefficient_table()};
  std::vector<double> parameters_ = parameter_table();
};

/// Of a device that has room for so many threads, how many teams get scratch memory of their own.
inline unsigned resident_teams(std::size_t device_threads) {
  constexpr std::size_t most_bytes = std::size_t{1} << 32;
  // Registers let a quarter of the threads run at once.
  const std::size_t teams = team_threads == 1 ? device_threads : device_threads / 4 / team_threads;
  const std::size_t affordable = most_bytes / (team_slots * sizeof(Slot));
  return static_cast<unsigned>(std::max<std::size_t>(1, std::min(teams, affordable)));
}

inline std::size_t global_scratch_bytes(unsigned resident) {
  return sizeof(Slot) * (SHARED_SCRATCH ? 1 : resident * team_slots);
}

/// How many teams to launch. Shared memory comes with the team, so that needs no limit but the launch's.
inline unsigned teams_for(std::size_t events, unsigned resident) {
  return static_cast<unsigned>(
      std::min<std::size_t>((events + team_events - 1) / team_events, SHARED_SCRATCH ? 1U << 24 : resident));
}

DEVICE void run_item(const Arguments& arguments, Item item, index_t first_event, unsigned thread,
                     Slot* scratch) {
  const unsigned lane = thread % team_events;
  if (first_event + lane < arguments.events.count)
    run_routine(item.routine, arguments, first_event + lane, arguments.words + item.first_word,
                scratch + lane);
}

#ifndef _OPENACC  // It has loops in place of threads.
/// One thread's part. All threads of a team reach each barrier together.
template <class Barrier>
DEVICE void run_team(const Arguments& arguments, unsigned team, unsigned teams, unsigned thread,
                     Slot* scratch, const Barrier& barrier) {
  for (index_t first = index_t{team} * team_events; first < arguments.events.count;
       first += index_t{teams} * team_events) {
    const Item* items = arguments.items + thread / team_events;
    Item next = items[0];
    for (unsigned round = 1; round <= arguments.rounds; ++round) {
      const Item item = next;
      next = items[round * round_items];
      run_item(arguments, item, first, thread, scratch);
      if (item.barrier_after != 0) barrier();
    }
  }
}
#endif

}  // namespace exported_process
