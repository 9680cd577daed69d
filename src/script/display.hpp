#pragma once

#include "script/process_setup.hpp"

namespace ampforge::script {

/// `display particles`, `multiparticles`, `processes`, `diagrams` and the rest.
void plan_display(Context& context, ProcessSetup& setup, const Command& command);

/// `check [gauge|lorentz|permutation|brs|full] [PARAM_CARD] PROCESS`.
void plan_check(Context& context, ProcessSetup& setup, const Command& command);

}  // namespace ampforge::script
