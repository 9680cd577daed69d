#include <algorithm>

#include "amplitude/matrix_element.hpp"

namespace ampforge::amplitude {
namespace {

bool has_fermions(const model::Model& model, const process::Recursion& recursion) {
  return std::ranges::any_of(
      recursion.legs, [&](const process::Leg& leg) { return model.particles[leg.particle].spin == 2; });
}

/// From the tabled kernel that a CPU would take. The limits were measured on an H200.
Strategy for_gpu(Strategy strategy, const graph::Kernel& kernel, bool fermions) {
  constexpr std::uint32_t fits_shared_memory =
      1'600;  // Scratch units, which all helicities at once about double.
  constexpr std::uint32_t takes_gigabytes = 100'000;
  constexpr std::uint64_t long_code = 40'000;  // Operations.
  strategy.wave_blocks = kernel.scratch_units < fits_shared_memory ? 32
                         : kernel.scratch_units < takes_gigabytes  ? 4
                                                                   : 1;
  if (fermions && kernel.operations() > long_code) {
    strategy.regular = true;
    strategy.fused_colours = 1;
  }
  return strategy;
}

}  // namespace

MatrixElementKernel MatrixElement::kernel(const Options& options, Device device) const {
  // Tabled kernels are quick to make, so the two best places for the cut are both tried.
  MatrixElementKernel best = kernel(options, Strategy{.tabled = true, .fermion_weight = 2});
  MatrixElementKernel other = kernel(options, Strategy{.tabled = true});
  if (other.kernel.operations() < best.kernel.operations()) best = std::move(other);
  Strategy strategy = best.strategy;
  // Beyond these sizes, unrolled code overflows a GPU thread's registers or a CPU's instruction caches.
  strategy.tabled = best.kernel.operations() > (device == Device::gpu ? 6'000 : 16'000);
  if (strategy.tabled && device == Device::cpu) return best;
  if (strategy.tabled) strategy = for_gpu(strategy, best.kernel, has_fermions(*model_, recursion_));
  return kernel(options, strategy);
}

}  // namespace ampforge::amplitude
