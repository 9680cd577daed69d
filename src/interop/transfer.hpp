#pragma once

#include <memory>
#include <optional>

#include "interop/job.hpp"
#include "interop/screening.hpp"

namespace ampforge::interop {

/// A run of a job's events.
struct Chunk {
  const Job& job;
  std::size_t first, count;
};

/// Moves chunks between the caller's arrays and batches, for one thread. Events count within the chunk.
class Transfer {
 public:
  struct Findings {
    bool along_z = true;
    std::optional<std::size_t> faulty;        ///< An event with bad momenta.
    std::optional<std::size_t> out_of_range;  ///< An event with a bad number in `input`.
    const Input* input = nullptr;
  };

  Transfer() = default;
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  virtual ~Transfer() = default;

  virtual Findings load(const Chunk& chunk, const backend::Queue& queue, const backend::Batch& points) = 0;
  /// Returns an event whose first result is not finite.
  virtual std::optional<std::size_t> store(const Chunk& chunk, const backend::Queue& queue, const Pass& pass,
                                           const backend::Batch& results) = 0;
};

[[nodiscard]] std::unique_ptr<Transfer> host_transfer(const Legs& legs);
/// Arrays in the host's memory are copied as they are, and transposed on the GPU.
[[nodiscard]] std::unique_ptr<Transfer> gpu_transfer(const Legs& legs);
/// The text that `gpu_transfer` compiles.
[[nodiscard]] const char* gpu_transfer_source();

}  // namespace ampforge::interop
