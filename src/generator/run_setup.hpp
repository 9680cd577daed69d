#pragma once

#include <optional>

#include "amplitude/options.hpp"
#include "backend/program.hpp"
#include "generator/beams.hpp"
#include "generator/pdf_table.hpp"

namespace ampforge::generator {

/// What all integrands of a run share.
struct RunSetup {
  const model::Model& model;  ///< As `card_model`, but with `small_width_treatment` applied.
  const model::Model& card_model;
  Settings settings;
  amplitude::Precision precision;
  bool t_channel_widths = false;
  Beams beams;
  std::optional<PdfSet> pdf_set;
  std::optional<PdfTable> pdf;
  backend::Target target = backend::Target::interpreter;
  std::optional<backend::Batch> pdf_values;
  std::shared_ptr<const backend::Program> weight_program;
};

/// The model with the resonances of the decay chains at least `small_width_treatment` of their mass wide, so
/// that rounding cannot hide their peaks. Empty if they are already.
[[nodiscard]] std::optional<model::Model> with_resolvable_widths(
    const model::Model& model, std::span<const process::Definition> processes, const Settings& settings);

}  // namespace ampforge::generator
