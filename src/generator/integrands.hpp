#pragma once

#include <deque>
#include <functional>

#include "generator/integrand.hpp"

namespace ampforge::generator {

/// All integrands of a process, compiled, with the threads' workspaces.
class Integrands {
 public:
  /// Trials of one integrand that are evaluated together.
  struct Chunk {
    std::size_t integrand = 0;
    Integrand::Trials trials;
  };

  /// `settings` are settled and checked. Throws InputError if the process has no diagrams or no phase space.
  Integrands(const model::Model& model, const process::Definition& definition, Settings settings,
             std::string_view device, amplitude::Precision precision);
  Integrands(const Integrands&) = delete;
  Integrands& operator=(const Integrands&) = delete;

  [[nodiscard]] const RunSetup& setup() const { return setup_; }
  [[nodiscard]] std::size_t size() const { return integrands_.size(); }
  Integrand& operator[](std::size_t index) { return integrands_[index]; }

  /// It depends on the back end alone, so that sums are formed in the same order by any number of threads.
  [[nodiscard]] std::size_t chunk_size() const;
  /// Cuts a range of trials of each integrand into chunks.
  [[nodiscard]] std::vector<Chunk> chunks(const std::vector<Integrand::Trials>& trials) const;
  /// The calling thread's.
  Workspace& workspace();

  /// Evaluates a chunk and returns the calling thread's workspace, with the weights on the host.
  /// Throws if one of them is NaN or infinite.
  Workspace& evaluate(const Chunk& chunk, double factor);
  /// Throws InputError, naming the pole and the cuts that would screen it.
  [[noreturn]] void refuse_divergence(std::size_t integrand, const Pole& pole) const;

 private:
  void add_group(const process::Group& group);

  void prepare_densities();

  RunSetup setup_;
  std::string process_;
  std::deque<Integrand> integrands_;
  std::vector<std::optional<Workspace>> workspaces_;
};

}  // namespace ampforge::generator
