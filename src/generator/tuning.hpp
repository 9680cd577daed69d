#pragma once

#include <optional>
#include <string>

#include "amplitude/matrix_element.hpp"
#include "backend/program.hpp"

namespace ampforge::generator {

/// Choices that a profile can make in place of the defaults.
struct Tuning {
  std::optional<amplitude::Strategy> strategy;
  backend::LaunchOptions launch;
  int batch = 0;    ///< Points in one launch; 0 for what suits the device.
  int streams = 1;  ///< Queues that a GPU's batch is spread over.
};

/// Where the best tuning of one matrix element on one machine is kept.
class KeptTuning {
 public:
  KeptTuning(const model::Model& model, const amplitude::MatrixElement& matrix_element,
             const amplitude::Options& options, backend::Target target);

  /// The defaults if none was kept.
  [[nodiscard]] Tuning read() const;
  /// Returns whether the cache took it.
  [[nodiscard]] bool write(const Tuning& tuning) const;

 private:
  std::string key_;
};

}  // namespace ampforge::generator
