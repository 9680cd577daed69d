// Launches the kernel in Kokkos's default execution space.
#include <Kokkos_Core.hpp>

#if !defined(KOKKOS_ENABLE_CUDA) && !defined(KOKKOS_ENABLE_HIP) && !defined(KOKKOS_ENABLE_SYCL)
// On a CPU, each thread is a team of its own.
#define TEAM_THREADS 1
#define TEAM_EVENTS 1
#define SHARED_SCRATCH 0
#endif

// With CUDA, an array at a fixed address saves registers over Kokkos's scratch space.
#ifdef KOKKOS_ENABLE_CUDA
#define STATIC_SCRATCH 1
#else
#define STATIC_SCRATCH 0
#endif

#define DEVICE KOKKOS_FORCEINLINE_FUNCTION
#include "team.hpp"

namespace exported_process {
namespace {

using Space = Kokkos::DefaultExecutionSpace;
using Bounds = Kokkos::LaunchBounds<team_threads, teams_per_processor>;
using Teams = Kokkos::TeamPolicy<Space, Bounds>;
using Range = Kokkos::RangePolicy<Space, Bounds, Kokkos::IndexType<long long>>;
template <class Memory>
using Bytes = Kokkos::View<char*, Memory, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

/// Without it, Kokkos copies long arguments to the GPU in a step of their own.
constexpr auto as_argument = Kokkos::Experimental::WorkItemProperty::HintLightWeight;

}  // namespace

struct Kernel {
  Arguments arguments;
  Slot* all_scratch;

#if !TABLED
  DEVICE void operator()(long long event) const { routine0(arguments, event, nullptr, nullptr); }
#else
  DEVICE void operator()(const Teams::member_type& team) const {
#if SHARED_SCRATCH && STATIC_SCRATCH && defined(__CUDA_ARCH__)
    __shared__ Slot scratch[team_slots];
#elif SHARED_SCRATCH
    auto* const scratch =
        static_cast<Slot*>(team.team_shmem().get_shmem_aligned(team_slots * sizeof(Slot), alignof(Slot)));
#else
    Slot* const scratch = all_scratch + static_cast<index_t>(team.league_rank()) * team_slots;
#endif
    run_team(arguments, team.league_rank(), team.league_size(), team.team_rank(), scratch,
             [&] { team.team_barrier(); });
  }
#endif
};

std::shared_ptr<void> start_device() {
  return Kokkos::is_initialized() ? nullptr : std::make_shared<Kokkos::ScopeGuard>();
}

std::shared_ptr<void> allocate_on_device(std::size_t bytes) {
  return {Kokkos::kokkos_malloc<Space::memory_space>("exported_process", bytes),
          [](void* memory) { Kokkos::kokkos_free<Space::memory_space>(memory); }};
}

void copy_to_device(void* to, const void* from, std::size_t bytes) {
  Kokkos::deep_copy(Bytes<Space::memory_space>(static_cast<char*>(to), bytes),
                    Bytes<Kokkos::HostSpace>(static_cast<char*>(const_cast<void*>(from)), bytes));
}

void copy_to_host(void* to, const void* from, std::size_t bytes) {
  Kokkos::deep_copy(Bytes<Kokkos::HostSpace>(static_cast<char*>(to), bytes),
                    Bytes<Space::memory_space>(static_cast<char*>(const_cast<void*>(from)), bytes));
}

struct MatrixElement::State {
  DeviceTables tables{static_cast<unsigned>(Teams::vector_length_max())};
  unsigned resident = resident_teams(Space().concurrency());
  std::shared_ptr<void> scratch = allocate_on_device(global_scratch_bytes(resident));
};

MatrixElement::MatrixElement() : state_(std::make_shared<State>()) {}

void MatrixElement::evaluate(const Events& events) {
  if (events.count == 0) return;
#if !TABLED
  const Range policy(0, static_cast<long long>(events.count));
#else
  Teams policy(static_cast<int>(teams_for(events.count, state_->resident)), team_threads);
  if (SHARED_SCRATCH && !STATIC_SCRATCH)
    policy.set_scratch_size(0, Kokkos::PerTeam((team_slots + 1) * sizeof(Slot)));
#endif
  Kokkos::parallel_for("exported_process", Kokkos::Experimental::require(policy, as_argument),
                       Kernel{state_->tables.arguments(events), static_cast<Slot*>(state_->scratch.get())});
  Space().fence();
}

}  // namespace exported_process
