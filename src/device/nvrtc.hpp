#pragma once

#include <string>
#include <string_view>
#include <vector>

/// NVIDIA's run-time compiler. It needs no GPU.
namespace ampforge::device::nvrtc {

/// Where a library of the CUDA toolkit may be: on the loader's path, under CUDA_HOME or in /usr/local/cuda.
/// `stem` is "libnvrtc", say, and `versions` are its sonames' numbers, the preferred one first.
[[nodiscard]] std::vector<std::string> toolkit_paths(std::string_view stem,
                                                     const std::vector<std::string>& versions);

[[nodiscard]] bool available();

/// Machine code (a cubin) for sm_`architecture`, from the cache where it is there.
[[nodiscard]] std::string compile(const std::string& source, int architecture);

}  // namespace ampforge::device::nvrtc
