#include <optional>

#include "device/cufft.hpp"
#include "pme/local_fft.hpp"

namespace ampforge::pme {
namespace {

class CudaFft final : public LocalFft {
 public:
  CudaFft(const FftTask& task, void* stream)
      : input_(task.real != nullptr ? task.real : task.complex), output_(task.complex) {
    using device::cufft::Kind;
    const bool f64 = task.precision == Precision::f64;
    const bool real = task.real != nullptr;
    forward_.emplace(real ? Kind::real_to_complex : Kind::complex_to_complex, f64, task.lengths, task.batch,
                     stream);
    if (real) backward_.emplace(Kind::complex_to_real, f64, task.lengths, task.batch, stream);
  }

  void forward() override { forward_->run(input_, output_, -1); }
  void backward() override { (backward_ ? backward_ : forward_)->run(output_, input_, +1); }

 private:
  void* input_;
  void* output_;
  std::optional<device::cufft::Plan> forward_;
  std::optional<device::cufft::Plan> backward_;
};

}  // namespace

std::unique_ptr<LocalFft> plan_with_cufft(const FftTask& task, Queue& queue) {
  return std::make_unique<CudaFft>(task, queue.stream());
}

}  // namespace ampforge::pme
