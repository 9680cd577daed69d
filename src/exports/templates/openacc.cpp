// Launches the kernel on OpenACC's current device. A gang is a team, and the end of a loop its barrier.
#include <openacc.h>

#include <new>

#define SHARED_SCRATCH 0
#define DEVICE _Pragma("acc routine seq") inline
#include "team.hpp"

namespace exported_process {

std::shared_ptr<void> start_device() { return nullptr; }

std::shared_ptr<void> allocate_on_device(std::size_t bytes) {
  void* const memory = acc_malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  return {memory, acc_free};
}

void copy_to_device(void* to, const void* from, std::size_t bytes) {
  acc_memcpy_to_device(to, const_cast<void*>(from), bytes);
}

void copy_to_host(void* to, const void* from, std::size_t bytes) {
  acc_memcpy_from_device(to, const_cast<void*>(from), bytes);
}

struct MatrixElement::State {
  // OpenACC tells neither the width of a warp nor the size of the device. These suit large GPUs.
  DeviceTables tables{64};
  unsigned resident = resident_teams(acc_get_device_type() == acc_device_host ? 1 : 1 << 19);
  std::shared_ptr<void> scratch = allocate_on_device(global_scratch_bytes(resident));
};

MatrixElement::MatrixElement() : state_(std::make_shared<State>()) {}

void MatrixElement::evaluate(const Events& events) {
  if (events.count == 0) return;
  const Arguments arguments = state_->tables.arguments(events);
#if !TABLED
#pragma acc parallel loop gang vector copyin(arguments)
  for (index_t event = 0; event < arguments.events.count; ++event)
    routine0(arguments, event, nullptr, nullptr);
#else
  const unsigned teams = teams_for(events.count, state_->resident);
  Slot* const all_scratch = static_cast<Slot*>(state_->scratch.get());
#pragma acc parallel loop gang num_gangs(teams) vector_length(team_threads) copyin(arguments) \
    deviceptr(all_scratch)
  for (unsigned team = 0; team < teams; ++team) {
#pragma acc loop seq
    for (index_t first = index_t{team} * team_events; first < arguments.events.count;
         first += index_t{teams} * team_events) {
#pragma acc loop seq
      for (unsigned round = 0; round < arguments.rounds; ++round) {
#pragma acc loop vector
        for (unsigned thread = 0; thread < team_threads; ++thread) {
          run_item(arguments, arguments.items[round * round_items + thread / team_events], first, thread,
                   all_scratch + index_t{team} * team_slots);
        }
      }
    }
  }
#endif
}

}  // namespace exported_process
