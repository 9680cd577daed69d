#pragma once

#include <span>

/// NVIDIA's FFT library, loaded at run time and only when it is used.
namespace ampforge::device::cufft {

enum class Kind { real_to_complex, complex_to_real, complex_to_complex };

/// A batch of unnormalised transforms, queued in a stream.
class Plan {
 public:
  /// Real transforms lie one after the other. Complex ones have one axis and are the columns of a row-major
  /// matrix.
  Plan(Kind kind, bool double_precision, std::span<const int> lengths, int batch, void* stream);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;
  ~Plan();

  /// `sign` is that of the exponent, and counts for complex transforms alone.
  void run(void* input, void* output, int sign) const;

 private:
  int handle_ = 0;
  void* execute_ = nullptr;
  Kind kind_;
};

}  // namespace ampforge::device::cufft
