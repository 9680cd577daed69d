#pragma once

#include <memory>
#include <vector>

#include "pme/queue.hpp"

namespace ampforge::pme {

/// Transforms within the arrays of one rank, which have no gaps.
struct FftTask {
  Precision precision = Precision::f64;
  /// Null for complex transforms in place, down the columns of a matrix with `lengths[0]` rows and `batch`
  /// columns. Otherwise `batch` real arrays in a row, each of which becomes a half-complex one.
  void* real = nullptr;
  void* complex = nullptr;
  std::vector<int> lengths;
  int batch = 1;
  bool tune =
      false;  ///< Whether FFTW times its algorithms, which overwrites the arrays and varies between runs.
};

/// Unnormalised. Either direction may destroy its input.
class LocalFft {
 public:
  LocalFft() = default;
  LocalFft(const LocalFft&) = delete;
  LocalFft& operator=(const LocalFft&) = delete;
  virtual ~LocalFft() = default;

  virtual void forward() = 0;
  virtual void backward() = 0;
};

[[nodiscard]] std::unique_ptr<LocalFft> plan_with_fftw(const FftTask& task);
[[nodiscard]] std::unique_ptr<LocalFft> plan_with_cufft(const FftTask& task, Queue& queue);

}  // namespace ampforge::pme
