#pragma once

#include <deque>
#include <functional>

#include "core/error.hpp"
#include "generator/integrand.hpp"

namespace ampforge::generator {

/// The cuts, masses or couplings leave a run nothing to integrate.
class ZeroCrossSection : public InputError {
 public:
  using InputError::InputError;
};

/// All integrands of a run, with the threads' workspaces.
class Integrands {
 public:
  /// Trials of one integrand that are evaluated together.
  struct Chunk {
    std::size_t integrand = 0;
    Integrand::Trials trials;
  };

  /// The settings are settled and checked. Throws InputError for all that can be refused without a trial.
  Integrands(RunSetup setup, std::span<const process::Definition> processes);
  Integrands(const Integrands&) = delete;
  Integrands& operator=(const Integrands&) = delete;

  /// The back end for a value of `--device`.
  [[nodiscard]] backend::Target choose_target(std::string_view device) const;
  /// It must precede any trial.
  void compile(backend::Target target);

  [[nodiscard]] const RunSetup& setup() const { return setup_; }
  [[nodiscard]] std::size_t size() const { return integrands_.size(); }
  Integrand& operator[](std::size_t index) { return integrands_[index]; }

  /// It depends on the back end alone, so that sums are formed in the same order by any number of threads.
  [[nodiscard]] std::size_t chunk_size() const;
  /// Cuts a range of trials of each integrand into chunks.
  [[nodiscard]] std::vector<Chunk> chunks(const std::vector<Integrand::Trials>& trials) const;
  /// The same, but an integrand with a sieve gets longer chunks, whose survivors fill the lanes.
  [[nodiscard]] std::vector<Chunk> trial_chunks(const std::vector<Integrand::Trials>& trials) const;
  /// The calling thread's.
  Workspace& workspace();

  /// Throws if one of the weights that an integrand has just given is NaN or infinite.
  void check_weights(std::size_t index, Workspace& own, std::size_t count) const;
  /// Throws InputError, naming the pole and the cuts that would screen it.
  [[noreturn]] void refuse_divergence(std::size_t integrand, const Pole& pole) const;

 private:
  void add_group(const process::Group& group, const std::set<std::pair<int, int>>& incoming_pairs);

  void prepare_densities();
  void add_chunks(std::size_t index, const Integrand::Trials& trials, std::size_t slices,
                  std::vector<Chunk>& all) const;

  RunSetup setup_;
  std::string process_;
  std::size_t most_legs_ = 0;
  int record_columns_ = 0;
  std::deque<Integrand> integrands_;
  std::vector<std::optional<Workspace>> workspaces_;
};

/// As the command line takes them.
[[nodiscard]] std::string describe(std::span<const process::Definition> processes);

}  // namespace ampforge::generator
