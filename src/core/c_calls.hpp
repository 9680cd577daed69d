#pragma once

#include <cfenv>
#include <string>

#include "core/error.hpp"

/// What the functions of a C interface share.
namespace ampforge::c_calls {

/// Why this thread's last failed call failed.
inline thread_local std::string last_error;

/// Kernels compute both sides of a choice, and spare lanes, so they would spring a caller's floating-point
/// traps.
class TrapsHeld {
 public:
  TrapsHeld() {
    if (has_traps_) std::feholdexcept(&environment_);
  }
  TrapsHeld(const TrapsHeld&) = delete;
  TrapsHeld& operator=(const TrapsHeld&) = delete;
  ~TrapsHeld() {
    if (has_traps_) std::fesetenv(&environment_);
  }

 private:
  bool has_traps_ = fegetexcept() > 0;
  std::fenv_t environment_{};
};

/// Returns 0, or 2 for an InputError, or 1 for another exception.
template <class Work>
int guarded(const Work& work) {
  const TrapsHeld held;
  try {
    work();
    return 0;
  } catch (const std::bad_alloc&) {
    last_error = "out of memory";
    return 1;
  } catch (const std::exception& error) {
    last_error = error.what();
    return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
  }
}

template <class T>
T& required(T* pointer, const char* name) {
  if (pointer == nullptr) throw InputError("`{}` is NULL", name);
  return *pointer;
}

}  // namespace ampforge::c_calls
