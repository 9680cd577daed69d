#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace ampforge {

/// The user's input is at fault. The message names the place, the cause and the remedy. Exit status 2.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// The machine or the calculation failed: a full disk, a driver fault, a weight that is NaN. Exit status 1.
class RunError : public std::runtime_error {
 public:
  template <class... Args>
  explicit RunError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

[[noreturn]] void broken_contract(const char* condition, const char* file, int line);

}  // namespace ampforge

/// A contract between parts of the program, checked in every build. Never for users' input.
#define AMPFORGE_EXPECT(condition) \
  ((condition) ? void() : ::ampforge::broken_contract(#condition, __FILE__, __LINE__))
