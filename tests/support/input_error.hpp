#pragma once

#include <functional>
#include <string>

#include "core/error.hpp"

namespace ampforge::testing {

/// The message of the InputError that `action` throws.
inline std::string input_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(accepted)";
}

}  // namespace ampforge::testing
