#include "generator/compiled_matrix_element.hpp"

#include "device/threads.hpp"

namespace ampforge::generator {

CompiledMatrixElement::CompiledMatrixElement(const amplitude::MatrixElement& matrix_element,
                                             const amplitude::Options& options, backend::Target target,
                                             const Tuning& tuning) {
  const auto device = target == backend::Target::cuda ? amplitude::Device::gpu : amplitude::Device::cpu;
  bool rescues = options.precision == amplitude::Precision::mixed;
  amplitude::MatrixElementKernel exact;
  device::parallel_for(rescues ? 2 : 1, [&](std::size_t which) {
    if (which == 0) {
      source_ = tuning.strategy ? matrix_element.kernel(options, *tuning.strategy)
                                : matrix_element.kernel(options, device);
      return;
    }
    amplitude::Options in_f64 = options;
    in_f64.precision = amplitude::Precision::f64;
    exact = matrix_element.kernel(in_f64, device);
  });
  // So small a matrix element is mostly external states, and mixed precision would only add to its time.
  constexpr std::uint64_t fewest_mixed_operations = 700;
  if (rescues && exact.kernel.operations() < fewest_mixed_operations) {
    std::swap(source_, exact);
    rescues = false;
  }
  exact.kernel.guard = {1, amplitude::Columns::unstable};
  rescue_parameters_ = std::move(exact.parameters);
  device::parallel_for(rescues ? 2 : 1, [&](std::size_t which) {
    if (which == 0) {
      program_ = backend::compile(source_.kernel, target, tuning.launch);
    } else {
      rescue_ = backend::compile(exact.kernel, target);
    }
  });
}

void CompiledMatrixElement::launch(backend::Queue& queue, std::size_t events, const backend::Batch& points,
                                   const backend::Batch& results) const {
  program_->launch(queue, events, {{&points, &results}, {}, source_.parameters});
  if (rescue_) rescue_->launch(queue, events, {{&points, &results}, {}, rescue_parameters_});
}

}  // namespace ampforge::generator
