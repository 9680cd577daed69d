#pragma once

#include <array>
#include <atomic>

#include "interop/batch_runner.hpp"

namespace ampforge::interop {

struct Request {
  std::string process;
  std::string subprocess;  ///< As for `find_subprocess`; empty if the process has only one.
  std::string device = "cpu";
  int threads = 1;  ///< These two as in BatchRunner::Setup.
  bool checks = true;
  amplitude::Options options;  ///< Each call settles `beams_along_z` and `selects`.
};

/// One subprocess's matrix element for other programs. Each kernel is compiled when it is first needed. Any
/// number of threads may call it at once.
class Evaluator {
 public:
  Evaluator(std::shared_ptr<const model::Model> model, const Request& request);

  /// `poll` as in Job.
  void evaluate(const ampforge_batch& batch, const std::function<void()>& poll = {}) const;
  /// As ampforge_me_random_momenta.
  void random_momenta(std::size_t events, double energy, std::uint32_t seed, double* momenta,
                      double* weights) const;

  [[nodiscard]] const model::Model& model() const { return *model_; }
  [[nodiscard]] const amplitude::MatrixElement& matrix_element() const { return matrix_element_; }
  /// Where the caller has each of the matrix element's legs.
  [[nodiscard]] const std::vector<int>& places() const { return chosen_.places; }
  /// In the caller's order.
  [[nodiscard]] const std::vector<process::Leg>& legs() const { return runner_.legs(); }
  [[nodiscard]] int incoming() const { return matrix_element_.recursion().incoming(); }
  [[nodiscard]] backend::Target target() const { return target_; }
  /// Of the process string.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return chosen_.warnings; }

 private:
  enum Kind : std::uint8_t { plain, selecting, correlated };
  struct Chosen {
    process::Recursion recursion;
    std::vector<int> places;
    std::vector<std::string> warnings;
  };

  static Chosen choose(const model::Model& model, const Request& request);
  [[nodiscard]] const Pass& pass(Kind kind, bool along_z) const;
  [[nodiscard]] Pass value_pass(bool selects, bool along_z) const;
  [[nodiscard]] Pass correlation_pass() const;

  std::shared_ptr<const model::Model> model_;
  amplitude::Options options_;
  backend::Target target_;
  Chosen chosen_;
  amplitude::MatrixElement matrix_element_;
  BatchRunner runner_;
  mutable std::mutex mutex_;
  mutable std::array<std::optional<Pass>, 6> passes_;
  mutable std::array<std::atomic<bool>, 6> is_compiled_{};
};

}  // namespace ampforge::interop
