#pragma once

#include <memory>
#include <mutex>

#include "amplitude/matrix_element.hpp"
#include "interop/transfer.hpp"

namespace ampforge::interop {

/// Runs kernels of one matrix element on the caller's arrays, a chunk at a time. Any number of threads may
/// call it at once.
class BatchRunner {
 public:
  struct Setup {
    backend::Target target = backend::Target::interpreter;
    int threads = 1;  ///< For each call on a CPU; 0 for all cores.
    /// Whether bad momenta and numbers, and results that are not finite, throw InputError.
    bool checks = true;
    std::vector<int> places;  ///< Where the caller has each of the kernel's legs; empty for the same order.
  };

  /// It refers to the model.
  BatchRunner(const model::Model& model, const amplitude::MatrixElement& matrix_element, const Setup& setup);
  ~BatchRunner();

  /// A layout of zeros stands for rows.
  void run(Job job) const;

  /// In the caller's order.
  [[nodiscard]] const std::vector<process::Leg>& legs() const { return written_legs_; }

 private:
  struct Workspace;

  void run_chunks(const Job& job, Workspace& workspace, std::size_t first, std::size_t end) const;
  void run_on_threads(const Job& job, std::size_t threads) const;
  /// Lends `work` a workspace that no other thread has.
  template <class Work>
  void with_workspace(const Work& work) const;
  [[noreturn]] void refuse(const Chunk& chunk, const Transfer::Findings& findings,
                           Workspace& workspace) const;

  const model::Model& model_;
  Setup setup_;
  Legs legs_;
  std::vector<process::Leg> written_legs_;
  std::size_t chunk_;    ///< Events in a launch.
  std::size_t stretch_;  ///< Events that a thread takes at a time.
  mutable std::mutex mutex_;
  mutable std::vector<std::unique_ptr<Workspace>> idle_;
};

}  // namespace ampforge::interop
