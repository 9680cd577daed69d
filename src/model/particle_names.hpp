#pragma once

#include <vector>

#include "model/model.hpp"

namespace ampforge::model {

/// Names particles as MadGraph does: by PDG code for those of the Standard Model and the MSSM, and in lower
/// case. A name stays as it is where the change would give two particles the same one.
void apply_standard_names(std::vector<Particle>& particles);

}  // namespace ampforge::model
