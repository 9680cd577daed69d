#pragma once

#include "generator/tuning.hpp"

namespace ampforge::generator {

/// A matrix element on a target. In mixed precision, the points that f32 cannot be trusted with are done
/// again in f64.
class CompiledMatrixElement {
 public:
  CompiledMatrixElement(const amplitude::MatrixElement& matrix_element, const amplitude::Options& options,
                        backend::Target target, const Tuning& tuning = {});

  /// The batches have the columns of amplitude::Columns.
  void launch(backend::Queue& queue, std::size_t events, const backend::Batch& points,
              const backend::Batch& results) const;

  [[nodiscard]] const amplitude::MatrixElementKernel& source() const { return source_; }
  [[nodiscard]] const backend::Program& program() const { return *program_; }

 private:
  amplitude::MatrixElementKernel source_;
  std::shared_ptr<const backend::Program> program_;
  std::vector<double> rescue_parameters_;
  std::shared_ptr<const backend::Program> rescue_;
};

}  // namespace ampforge::generator
