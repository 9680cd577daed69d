#pragma once

#include <memory>

#include "device/communicator.hpp"

/// Open MPI 3 to 5, loaded at run time and only when it is used.
namespace ampforge::device::mpi {

/// The ranks that mpirun started, or `alone()` for a process that it did not start. MPI is started here if
/// the program has not done so, and then ends with the last copy of the result: call this once in a process.
[[nodiscard]] std::shared_ptr<Communicator> world();

/// For `with_threads`: this rank's part of the cores of its machine, or 0 if mpirun did not start it.
[[nodiscard]] int threads_per_rank();
/// Its number among the ranks of its machine; 0 without mpirun or srun.
[[nodiscard]] int local_rank();

/// Collective. A duplicate of a communicator of the calling program, which has started MPI itself and ends it
/// after the result is gone. `fortran_handle` is what MPI_Comm_c2f returns.
[[nodiscard]] std::shared_ptr<Communicator> duplicate(int fortran_handle);

}  // namespace ampforge::device::mpi
