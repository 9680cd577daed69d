#pragma once

#include <map>
#include <optional>
#include <string>

#include "amplitude/options.hpp"
#include "backend/target.hpp"
#include "generator/settings.hpp"
#include "model/model.hpp"

namespace ampforge::generator {

struct BenchmarkRequest {
  std::string process;
  std::string device = "auto";
  amplitude::Precision precision = amplitude::Precision::f64;
  bool selects = false;
  double energy = 1500;  ///< [GeV]; a decay takes its particle's mass.
  std::optional<Settings> cuts;
  std::uint32_t seed = 1;
  std::size_t events = 0;  ///< 0 for about a second's worth.
  std::size_t batch = 0;   ///< 0 for what suits the device.
};

struct BenchmarkResult {
  /// Wall time in each phase, the mean over the threads. The device is idle between phases.
  struct Seconds {
    double random_numbers = 0, phase_space = 0, matrix_elements = 0;
    double copies = 0;  ///< Of the momenta to the device, and of the results back.
  };

  Seconds seconds;
  double setup_seconds = 0;
  std::size_t events = 0, passing = 0, batch = 0;
  double mean = 0, error = 0;  ///< Over the points that pass the cuts. Point i is the same on every device.
  backend::Target target = backend::Target::interpreter;
  int threads = 1;
  bool tabled = false;
  std::uint64_t operations = 0;
  std::map<std::string, int> launch_shape;

  [[nodiscard]] double rate(double elapsed) const { return static_cast<double>(events) / elapsed; }
};

/// Times random numbers, RAMBO and the matrix element of one subprocess. Each point reads its own alpha_s.
[[nodiscard]] BenchmarkResult benchmark(const model::Model& model, const BenchmarkRequest& request);

}  // namespace ampforge::generator
