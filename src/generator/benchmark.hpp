#pragma once

#include <map>
#include <optional>
#include <string>

#include "generator/compiled_matrix_element.hpp"
#include "generator/settings.hpp"

namespace ampforge::generator {

struct BenchmarkRequest {
  std::string process;
  std::string device = "auto";
  amplitude::Options options;
  double energy = 1500;  ///< [GeV]; a decay takes its particle's mass.
  std::optional<Settings> cuts;
  std::uint32_t seed = 1;
};

struct BenchmarkResult {
  /// Wall time in each phase, the mean over the threads. The device is idle between phases.
  struct Seconds {
    double random_numbers = 0, phase_space = 0, matrix_elements = 0;
    double copies = 0;  ///< Of the momenta to the device, and of the results back.
  };

  Seconds seconds;
  std::size_t events = 0, passing = 0;
  double mean = 0, error = 0;  ///< Over the points that pass the cuts. Point i is the same on every device.
  int threads = 1;
  Tuning tuning;  ///< As used, with its strategy and batch.
  std::uint64_t operations = 0;
  std::map<std::string, int> launch_shape;

  [[nodiscard]] double rate() const { return static_cast<double>(events) / seconds.matrix_elements; }
};

/// Times random numbers, RAMBO and the matrix element of one subprocess. Each point reads its own alpha_s.
class Benchmark {
 public:
  /// The kernels for one tuning.
  struct Candidate {
    Tuning tuning;
    CompiledMatrixElement matrix_element;
    std::shared_ptr<const backend::Program>
        fused;  ///< If set, all three phases in one launch, timed as the last.
  };

  Benchmark(const model::Model& model, const BenchmarkRequest& request);

  [[nodiscard]] backend::Target target() const { return target_; }
  [[nodiscard]] const KeptTuning& kept() const { return kept_; }

  [[nodiscard]] Candidate compile(const Tuning& tuning, bool fused = false) const;
  /// With no `events`, it takes as many as last for roughly `seconds`.
  [[nodiscard]] BenchmarkResult run(const Candidate& candidate, std::size_t events, double seconds = 1) const;

 private:
  class Worker;

  amplitude::Options options_;
  amplitude::MatrixElement matrix_element_;
  backend::Target target_;
  KeptTuning kept_;
  int random_columns_;
  std::array<graph::Kernel, 2> kernels_;  ///< Random numbers, then RAMBO.
  std::array<std::shared_ptr<const backend::Program>, 2> programs_;
};

}  // namespace ampforge::generator
