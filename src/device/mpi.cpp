#include "device/mpi.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <thread>

#include "core/error.hpp"
#include "device/shared_library.hpp"
#include "device/threads.hpp"

namespace ampforge::device::mpi {
namespace {

// In Open MPI's binary interface every handle is a pointer, and the predefined ones point to exported
// objects.
using Handle = void*;
constexpr int thread_funneled = 1;
constexpr std::size_t max_message_bytes = std::size_t{1} << 30;  // Counts are ints.

const SharedLibrary& library() {
  static const SharedLibrary instance({"libmpi.so.40"});
  if (!instance.found()) throw RunError("several ranks need Open MPI (libmpi.so.40), which was not found");
  return instance;
}

/// A program that is linked with MPI may hold the copy of the object that counts, so it is searched first.
Handle predefined(const char* name) {
  Handle object = dlsym(RTLD_DEFAULT, name);
  return object != nullptr ? object : library().symbol(name);
}

template <class... Args>
void call(const char* function, Args... args) {
  const int status = library().call(function, args...);
  if (status != 0) throw RunError("{} failed with MPI error {}", function, status);
}

template <class... Args>
int query(const char* function, Args... args) {
  int value = 0;
  call(function, args..., &value);
  return value;
}

bool supports_cuda() {
  try {
    return library().call("MPIX_Query_cuda_support") != 0;
  } catch (const RunError&) {  // A build without that extension.
    return false;
  }
}

class Group final : public Communicator {
 public:
  Group(Handle original, bool ends_mpi)
      : rank_(query("MPI_Comm_rank", original)),
        size_(query("MPI_Comm_size", original)),
        ends_mpi_(ends_mpi) {
    call("MPI_Comm_dup", original, &handle_);
  }
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;

  ~Group() override {
    // Ending is collective. A rank that fails by itself must not wait for the others: mpirun stops them.
    if (std::uncaught_exceptions() > 0) return;
    int ended = 0;
    mpi_.call("MPI_Finalized", &ended);
    if (ended != 0) return;
    mpi_.call("MPI_Comm_free", &handle_);
    if (ends_mpi_) mpi_.call("MPI_Finalize");
  }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }
  [[nodiscard]] bool reaches_gpu_memory() const override { return supports_cuda(); }

  Completion start(std::span<const Message> sends, std::span<const Message> receives) override {
    std::vector<Handle> requests;
    for (const Message& message : receives) post("MPI_Irecv", message, requests);
    for (const Message& message : sends) post("MPI_Isend", message, requests);
    return [requests]() mutable {
      void* const ignore_statuses = nullptr;
      call("MPI_Waitall", static_cast<int>(requests.size()), requests.data(), ignore_statuses);
    };
  }

  void all_to_all(const void* sent, void* received, std::size_t block_bytes) override {
    AMPFORGE_EXPECT(block_bytes <= max_message_bytes);
    const int count = static_cast<int>(block_bytes);
    call("MPI_Alltoall", sent, count, byte_, received, count, byte_, handle_);
  }

 private:
  void post(const char* function, const Message& message, std::vector<Handle>& requests) const {
    constexpr int tag = 0;
    for (std::size_t done = 0; done < message.bytes; done += max_message_bytes) {
      const int count = static_cast<int>(std::min(message.bytes - done, max_message_bytes));
      call(function, static_cast<char*>(message.data) + done, count, byte_, message.peer, tag, handle_,
           &requests.emplace_back());
    }
  }

  const SharedLibrary& mpi_ = library();
  Handle byte_ = predefined("ompi_mpi_byte");
  Handle handle_ = nullptr;
  int rank_;
  int size_;
  bool ends_mpi_;
};

}  // namespace

std::shared_ptr<Communicator> world() {
  if (std::getenv("OMPI_COMM_WORLD_SIZE") == nullptr && std::getenv("PMIX_RANK") == nullptr) return alone();
  const bool starts_mpi = query("MPI_Initialized") == 0;
  if (starts_mpi)
    query("MPI_Init_thread", static_cast<int*>(nullptr), static_cast<char***>(nullptr), thread_funneled);
  return std::make_shared<Group>(predefined("ompi_mpi_comm_world"), starts_mpi);
}

int threads_per_rank() {
  const char* ranks = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  if (ranks == nullptr) return 0;
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(cores / std::max(1, std::atoi(ranks)), 1, thread_count());
}

int local_rank() {
  const char* rank = std::getenv("OMPI_COMM_WORLD_LOCAL_RANK");
  if (rank == nullptr) rank = std::getenv("SLURM_LOCALID");
  return rank == nullptr ? 0 : std::max(0, std::atoi(rank));
}

std::shared_ptr<Communicator> duplicate(int fortran_handle) {
  if (query("MPI_Initialized") == 0) {
    throw InputError("a communicator was given, but Open MPI is not running; call MPI_Init first");
  }
  auto* const original = library().call<Handle>("MPI_Comm_f2c", fortran_handle);
  if (original == nullptr || original == predefined("ompi_mpi_comm_null")) {
    throw InputError("{} names no MPI communicator; pass the result of MPI_Comm_c2f", fortran_handle);
  }
  return std::make_shared<Group>(original, false);
}

}  // namespace ampforge::device::mpi
