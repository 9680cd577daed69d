#pragma once

#include <functional>

#include "model/model.hpp"

namespace ampforge::model {

/// Whether a coupling runs by the model's running.py.
[[nodiscard]] bool has_running(const Model& model);

/// Running parameters follow alpha_s from its value at their block's scale, with the beta function of so many
/// light flavours. This gives both as a run has them; `alpha_s` takes a scale [GeV]. Until then there are
/// five flavours, and the card's aS holds at that scale.
void set_running(Model& model, int flavours, const std::function<double(double)>& alpha_s);

}  // namespace ampforge::model
