#pragma once

#include "backend/program.hpp"

namespace ampforge::backend::portable {

[[nodiscard]] std::shared_ptr<const Program> compile(const graph::Kernel& kernel);

}  // namespace ampforge::backend::portable
