#pragma once

#include <memory>
#include <string>
#include <vector>

namespace ampforge::backend::portable {

/// The vector width that this CPU's code is built for.
[[nodiscard]] int native_vector_bytes();

/// The options that kernels are compiled with on every architecture.
[[nodiscard]] std::vector<std::string> compiler_options();

/// The bytes of a shared library, built by the compiler that CXX names, or else c++. `options` follow the
/// source file on its command line. Throws RunError.
[[nodiscard]] std::string shared_library(const std::string& source, const std::vector<std::string>& options);

/// The address of the C function `name` in `source`, whose code stays loaded while the pointer lives. It is
/// built by the compiler that CXX names, or else c++, unless the cache holds it. Throws RunError.
[[nodiscard]] std::shared_ptr<void> load_function(const std::string& source, const char* name);

}  // namespace ampforge::backend::portable
