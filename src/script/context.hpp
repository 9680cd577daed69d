#pragma once

#include <memory>

#include "script/commands.hpp"
#include "script/imported_model.hpp"
#include "script/plan.hpp"
#include "script/script.hpp"

namespace ampforge::script {

/// What all parts of one script share.
struct Context {
  const Host& host;
  Plan plan;
  ImportedModels models;

  /// These speak when the plan gets there.
  void print(std::string text) {
    plan.add([this, text = std::move(text)] { host.print(text); });
  }
  void note(std::string text) {
    plan.add([this, text = std::move(text)] { host.note(text); });
  }
  void warn(std::string_view text) { note(fmt::format("Warning: {}: {}", plan.place, text)); }
};

}  // namespace ampforge::script
