#include "device/cufft.hpp"

#include <array>
#include <vector>

#include "core/error.hpp"
#include "device/cuda.hpp"
#include "device/nvrtc.hpp"

namespace ampforge::device::cufft {
namespace {

struct Variant {
  int type;  ///< A cufftType. Source: cuFFT API reference.
  const char* execute;
};
constexpr std::array<Variant, 3> single_variants{
    {{0x2a, "cufftExecR2C"}, {0x2c, "cufftExecC2R"}, {0x29, "cufftExecC2C"}}};
constexpr std::array<Variant, 3> double_variants{
    {{0x6a, "cufftExecD2Z"}, {0x6c, "cufftExecZ2D"}, {0x69, "cufftExecZ2Z"}}};

const SharedLibrary& library() {
  static const SharedLibrary instance(nvrtc::toolkit_paths("libcufft", {"12", "11", "10"}));
  return instance;
}

void check(int status) {
  if (status != 0) throw RunError("cuFFT failed with error {}", status);
}

}  // namespace

Plan::Plan(Kind kind, bool double_precision, std::span<const int> lengths, int batch, void* stream)
    : kind_(kind) {
  if (!library().found()) {
    throw RunError("cuFFT (libcufft.so) was not found; install the CUDA toolkit, or set CUDA_HOME to it");
  }
  static_cast<void>(cuda::driver());
  const Variant variant = (double_precision ? double_variants : single_variants).at(static_cast<int>(kind));
  execute_ = library().symbol(variant.execute);
  std::vector<int> sizes(lengths.begin(), lengths.end());
  int* const storage = kind == Kind::complex_to_complex ? sizes.data() : nullptr;  // Null: stride is ignored.
  const int stride = batch;
  const int distance = 1;
  check(library().call("cufftPlanMany", &handle_, static_cast<int>(sizes.size()), sizes.data(), storage,
                       stride, distance, storage, stride, distance, variant.type, batch));
  check(library().call("cufftSetStream", handle_, stream));
}

Plan::~Plan() { library().call("cufftDestroy", handle_); }

void Plan::run(void* input, void* output, int sign) const {
  if (kind_ == Kind::complex_to_complex) {
    check(reinterpret_cast<int (*)(int, void*, void*, int)>(execute_)(handle_, input, output, sign));
  } else {
    check(reinterpret_cast<int (*)(int, void*, void*)>(execute_)(handle_, input, output));
  }
}

}  // namespace ampforge::device::cufft
