#pragma once

#include <fmt/core.h>

#include "process/definition.hpp"

namespace ampforge::cli {

/// Parses a command's process argument and prints its warnings.
inline std::vector<process::Definition> read_processes(const model::Model& model, std::string_view text) {
  std::vector<process::Definition> definitions = process::parse_processes(model, text);
  for (const process::Definition& definition : definitions) {
    for (const std::string& warning : definition.warnings)
      fmt::print(stderr, "ampforge: warning: {}\n", warning);
  }
  return definitions;
}

}  // namespace ampforge::cli
