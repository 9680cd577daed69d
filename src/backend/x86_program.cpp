#include "backend/x86_program.hpp"

#include <algorithm>
#include <numeric>

#include "backend/x86_assembler.hpp"

namespace ampforge::backend::x86 {
namespace {

bool uses_single_precision(const graph::Kernel& kernel) {
  return std::ranges::any_of(kernel.routines, [](const graph::Routine& routine) {
    return std::ranges::find(routine.nodes, graph::Type::f32, &graph::Node::type) != routine.nodes.end();
  });
}

class VectorProgram final : public Program {
 public:
  VectorProgram(const graph::Kernel& kernel, Target target)
      : Program(kernel),
        layout_{target == Target::avx512 ? 64 : 32, uses_single_precision(kernel) ? 2 : 1},
        words_(kernel.scaled_words(16 * layout_.lanes())),
        coefficients_(kernel.coefficients),
        single_coefficients_(coefficients_.begin(), coefficients_.end()),
        scratch_bytes_(std::size_t{kernel.scratch_units} * 4 * layout_.lanes()) {
    std::vector<Allocation> routines;
    for (const graph::Routine& routine : kernel.routines) {
      routines.push_back(allocate_registers(select_instructions(routine, layout_), layout_));
      spill_bytes_ = std::max<std::size_t>(spill_bytes_, routines.back().spill_bytes);
    }
    code_ = assemble(kernel, routines, layout_);
    constants_.resize(layout_.constants.size());
    for (const auto& [bits, position] : layout_.constants) {
      broadcast(bits, reinterpret_cast<std::byte*>(constants_.data()) +
                          std::ptrdiff_t{position} * layout_.vector_bytes);
    }
  }

  std::map<std::string, int> shape() const override {
    return {{"lanes", layout_.lanes()}, {"scratch_bytes", scratch_bytes_}, {"spill_bytes", spill_bytes_}};
  }

 private:
  template <class Lane>
  void broadcast(Lane value, std::byte* vector) const {
    std::fill_n(reinterpret_cast<Lane*>(vector), layout_.vector_bytes / sizeof(Lane), value);
  }

  void run(Queue& queue, std::size_t events, const Arguments& arguments) const override {
    const std::size_t frame_bytes = layout_.parameter_offset(signature().parameters);
    const std::size_t pointers_offset = frame_bytes + spill_bytes_ + scratch_bytes_;
    const std::size_t pointers = layout_.columns.size() + signature().tables;
    auto* frame = static_cast<std::byte*>(queue.scratch(pointers_offset + pointers * sizeof(double*)));

    for (std::size_t i = 0; i < signature().parameters; ++i) {
      broadcast(arguments.parameters[i], frame + layout_.parameter_offset(i));
    }
    auto* columns = reinterpret_cast<double**>(frame + pointers_offset);
    for (const auto& [column, position] : layout_.columns) {
      const Batch& batch = *arguments.batches[column.first];
      columns[position] = batch.data() + column.second * batch.stride();
    }
    double** tables = columns + layout_.columns.size();
    for (std::size_t i = 0; i < signature().tables; ++i) {
      tables[i] = arguments.tables[i] != nullptr ? arguments.tables[i]->data() : nullptr;
    }

    Call call{frame,         frame + frame_bytes,  frame + frame_bytes + spill_bytes_, constants_.data(),
              words_.data(), coefficients_.data(), single_coefficients_.data(),        columns,
              tables};
    const auto function = reinterpret_cast<void (*)(const Call*)>(const_cast<void*>(code_.get()));
    const std::size_t lanes = layout_.lanes();
    auto* indices = reinterpret_cast<std::uint64_t*>(frame);
    const double* const wanted = guard(arguments);
    for (std::size_t event = 0; event < events; event += lanes) {
      std::iota(indices, indices + lanes, event);
      call.event_bytes = event * sizeof(double);
      if (wanted == nullptr) {
        function(&call);
      } else if (std::any_of(wanted + event, wanted + std::min(events, event + lanes),
                             [](double flag) { return flag != 0; })) {
        run_guarded([&] { function(&call); }, {columns, layout_.columns.size()}, event, wanted);
      }
    }
  }

  /// Runs a whole vector, and then puts back what the lanes held that are not wanted.
  template <class Run>
  void run_guarded(const Run& run_vector, std::span<double*> columns, std::size_t first,
                   const double* wanted) const {
    std::vector<std::pair<double*, double>> kept;
    for (std::size_t event = first; event < first + layout_.lanes(); ++event) {
      if (wanted[event] != 0) continue;
      for (double* column : columns) kept.emplace_back(column + event, column[event]);
    }
    run_vector();
    for (const auto& [cell, value] : kept) *cell = value;
  }

  Layout layout_;
  std::vector<std::uint32_t> words_;
  std::vector<double> coefficients_;
  std::vector<float> single_coefficients_;
  std::size_t scratch_bytes_;
  std::size_t spill_bytes_ = 0;
  std::vector<CacheLine> constants_;
  MachineCode code_;
};

}  // namespace

std::shared_ptr<const Program> compile(const graph::Kernel& kernel, Target target) {
  return std::make_shared<VectorProgram>(kernel, target);
}

}  // namespace ampforge::backend::x86
