#include <algorithm>

#include "amplitude/matrix_element.hpp"

namespace ampforge::amplitude {
namespace {

double nodes_of(const graph::Kernel& kernel) {
  double nodes = 0;
  for (const graph::Routine& routine : kernel.routines) nodes += static_cast<double>(routine.nodes.size());
  return nodes;
}

/// A GPU's warps run different routines at once, so long code costs it time.
double cost(const graph::Kernel& kernel, Device device) {
  constexpr double nodes_that_halve_the_rate = 12'000;
  return static_cast<double>(kernel.operations()) *
         (device == Device::gpu ? 1 + nodes_of(kernel) / nodes_that_halve_the_rate : 1);
}

/// Each helicity block's own work is one routine, which keeps its currents in a thread's registers.
Strategy fused(Strategy strategy, const graph::Kernel& plain) {
  strategy.block_helicities = plain.operations() < 20'000 ? 4 : 2;
  strategy.wave_blocks = 64;
  strategy.fused_nodes = 8'000;
  strategy.fused_colours = 6;
  strategy.squares_per_task = 6;
  return strategy;
}

/// Few kinds of short routine, on as many helicity blocks at once as leave the currents in shared memory.
Strategy in_waves(Strategy strategy, const graph::Kernel& plain, const Options& options) {
  strategy.regular = true;
  strategy.wave_blocks = 8;
  const bool has_short_routines = std::ranges::all_of(
      plain.routines, [](const graph::Routine& routine) { return routine.nodes.size() < 600; });
  if (has_short_routines && !options.selects) {
    strategy.squares_per_task = 6;
    return strategy;
  }
  strategy.block_helicities = 2;
  strategy.fused_colours = 1;
  strategy.squares_per_task = 2;
  // The helicity basis makes every current complex, and so twice as large.
  if (!options.selects) strategy.wave_blocks = 16;
  constexpr std::uint32_t fills_shared_memory = 12'000;  // Scratch units.
  constexpr std::uint32_t takes_gigabytes = 100'000;
  if (plain.scratch_units > takes_gigabytes) {
    strategy.wave_blocks = 2;
  } else if (plain.scratch_units > fills_shared_memory) {
    strategy.recomputed_legs = 1;
  }
  return strategy;
}

}  // namespace

// The limits for a GPU come from timings of some 150 kernels of 15 processes on an H200.
MatrixElementKernel MatrixElement::kernel(const Options& options, Device device) const {
  // Tabled kernels are quick to make, so the two best places for the cut are both tried.
  MatrixElementKernel plain = kernel(options, Strategy{.tabled = true, .fermion_weight = 2});
  MatrixElementKernel other = kernel(options, Strategy{.tabled = true});
  if (cost(other.kernel, device) < cost(plain.kernel, device)) plain = std::move(other);
  Strategy strategy = plain.strategy;
  const std::uint64_t operations = plain.kernel.operations();
  // Beyond these sizes, unrolled code overflows a GPU thread's registers or a CPU's instruction caches.
  strategy.tabled = operations > (device == Device::gpu ? 6'000 : 16'000);
  if (!strategy.tabled) return kernel(options, strategy);
  if (device == Device::cpu) return plain;
  if (operations < 50'000) return kernel(options, fused(strategy, plain.kernel));
  strategy = in_waves(strategy, plain.kernel, options);
  other = kernel(options, strategy);
  // With several quark lines, regular terms can make the code longer too.
  strategy.regular = nodes_of(other.kernel) < nodes_of(plain.kernel);
  return strategy.regular ? std::move(other) : kernel(options, strategy);
}

}  // namespace ampforge::amplitude
