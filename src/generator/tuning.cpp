#include "generator/tuning.hpp"

#include <fmt/core.h>

#include <sstream>

#include "core/version.hpp"
#include "device/cache.hpp"
#include "process/subprocesses.hpp"

namespace ampforge::generator {
namespace {

template <class Visit>
void visit_fields(Tuning& tuning, const Visit& visit) {
  amplitude::Strategy& strategy = *tuning.strategy;
  visit(strategy.tabled);
  visit(strategy.regular);
  for (int* field : {&strategy.block_helicities, &strategy.fused_colours, &strategy.squares_per_task,
                     &strategy.wave_blocks, &strategy.fused_nodes, &strategy.recomputed_legs,
                     &strategy.fermion_weight, &strategy.inlined_legs, &tuning.launch.threads,
                     &tuning.launch.events, &tuning.launch.registers, &tuning.batch, &tuning.streams}) {
    visit(*field);
  }
}

}  // namespace

KeptTuning::KeptTuning(const model::Model& model, const amplitude::MatrixElement& matrix_element,
                       const amplitude::Options& options, backend::Target target)
    : key_(fmt::format("tuning {}\n{} {}\n{}\n{} {}\n{} {}", version(), name(target), hardware(target),
                       model.name, describe(model, matrix_element.recursion().legs),
                       matrix_element.estimated_operations(), name(options.precision), options.selects)) {}

Tuning KeptTuning::read() const {
  std::istringstream text(device::read_cache(key_).value_or(""));
  Tuning tuning{amplitude::Strategy{}};
  visit_fields(tuning, [&](auto& field) { text >> field; });
  return text ? tuning : Tuning{};
}

bool KeptTuning::write(const Tuning& tuning) const {
  std::ostringstream text;
  Tuning copy = tuning;
  visit_fields(copy, [&](const auto& field) { text << field << '\n'; });
  return device::write_cache(key_, text.str());
}

}  // namespace ampforge::generator
