#include "generator/compiled_matrix_element.hpp"

#include "device/threads.hpp"

namespace ampforge::generator {

CompiledMatrixElement::CompiledMatrixElement(const amplitude::MatrixElement& matrix_element,
                                             const amplitude::Options& options, backend::Target target,
                                             const Tuning& tuning) {
  const auto device = target == backend::Target::cuda ? amplitude::Device::gpu : amplitude::Device::cpu;
  device::parallel_for(options.precision == amplitude::Precision::mixed ? 2 : 1, [&](std::size_t which) {
    if (which == 0) {
      source_ = tuning.strategy ? matrix_element.kernel(options, *tuning.strategy)
                                : matrix_element.kernel(options, device);
      program_ = backend::compile(source_.kernel, target, tuning.launch);
      return;
    }
    amplitude::Options exact = options;
    exact.precision = amplitude::Precision::f64;
    amplitude::MatrixElementKernel rescue = matrix_element.kernel(exact, device);
    rescue.kernel.guard = {1, amplitude::Columns::unstable};
    rescue_ = backend::compile(rescue.kernel, target);
    rescue_parameters_ = std::move(rescue.parameters);
  });
}

void CompiledMatrixElement::launch(backend::Queue& queue, std::size_t events, const backend::Batch& points,
                                   const backend::Batch& results) const {
  program_->launch(queue, events, {{&points, &results}, {}, source_.parameters});
  if (rescue_) rescue_->launch(queue, events, {{&points, &results}, {}, rescue_parameters_});
}

}  // namespace ampforge::generator
