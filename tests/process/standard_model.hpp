#pragma once

#include "process/subprocesses.hpp"

namespace ampforge::process {

inline const model::Model& standard_model() {
  static const model::Model model = model::load_model("sm");
  return model;
}

inline Recursion single(std::string_view text) {
  return single_subprocess(standard_model(), parse_process(standard_model(), text));
}

inline std::vector<Group> grouped(std::string_view text) {
  return group_subprocesses(standard_model(), parse_processes(standard_model(), text));
}

inline int particle_named(std::string_view name) { return standard_model().find_particle(name).value_or(-1); }

}  // namespace ampforge::process
