#include "backend/portable_program.hpp"

#include "backend/portable_compiler.hpp"
#include "backend/portable_source.hpp"

namespace ampforge::backend::portable {
namespace {

class PortableProgram final : public Program {
 public:
  explicit PortableProgram(const graph::Kernel& kernel)
      : Program(kernel),
        source_(kernel, native_vector_bytes()),
        coefficients_(kernel.coefficients),
        function_(load_function(source_.text, function_name)) {}

  std::map<std::string, int> shape() const override {
    return {{"lanes", source_.lanes}, {"scratch_bytes", source_.scratch_bytes}};
  }

 private:
  void run(Queue& queue, std::size_t events, const Arguments& arguments) const override {
    std::vector<double*> batches;
    std::vector<std::size_t> strides;
    std::vector<const double*> tables;
    for (const Batch* batch : arguments.batches) {
      batches.push_back(batch != nullptr ? batch->data() : nullptr);
      strides.push_back(batch != nullptr ? batch->stride() : 0);
    }
    for (const Batch* table : arguments.tables) tables.push_back(table != nullptr ? table->data() : nullptr);
    reinterpret_cast<Function*>(function_.get())(events, batches.data(), strides.data(), tables.data(),
                                                 arguments.parameters.data(), source_.words.data(),
                                                 coefficients_.data(), queue.scratch(source_.scratch_bytes));
  }

  Source source_;
  std::vector<double> coefficients_;
  std::shared_ptr<void> function_;
};

}  // namespace

std::shared_ptr<const Program> compile(const graph::Kernel& kernel) {
  return std::make_shared<PortableProgram>(kernel);
}

}  // namespace ampforge::backend::portable
