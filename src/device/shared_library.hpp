#pragma once

#include <string>
#include <vector>

namespace ampforge::device {

/// A library loaded at run time, so that the program starts without it. It stays loaded.
class SharedLibrary {
 public:
  /// Loads the first of `names` that is found.
  explicit SharedLibrary(const std::vector<std::string>& names);

  [[nodiscard]] bool found() const { return handle_ != nullptr; }

  /// Calls a C function that takes exactly these argument types and returns a `Result`.
  template <class Result = int, class... Args>
  Result call(const char* name, Args... args) const {
    return reinterpret_cast<Result (*)(Args...)>(symbol(name))(args...);
  }

  /// Throws RunError if the library lacks it.
  [[nodiscard]] void* symbol(const char* name) const;

 private:
  void* handle_ = nullptr;
};

}  // namespace ampforge::device
