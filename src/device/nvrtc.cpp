#include "device/nvrtc.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <memory>

#include "core/error.hpp"
#include "device/cache.hpp"
#include "device/shared_library.hpp"

namespace ampforge::device::nvrtc {
namespace {

const SharedLibrary& library() {
  static const SharedLibrary instance(toolkit_paths("libnvrtc", {"13", "12", "11.2"}));
  return instance;
}

std::string fetch(void* program, const char* size_function, const char* function) {
  std::size_t size = 0;
  library().call(size_function, program, &size);
  std::string bytes(size, '\0');
  library().call(function, program, bytes.data());
  return bytes;
}

std::string run_compiler(const std::string& source, const std::vector<const char*>& options) {
  void* program = nullptr;
  const char* const* no_headers = nullptr;
  library().call("nvrtcCreateProgram", &program, source.c_str(), "kernel.cu", 0, no_headers, no_headers);
  const auto destroy = [](void* owned) { library().call("nvrtcDestroyProgram", &owned); };
  const std::unique_ptr<void, decltype(destroy)> owner(program, destroy);

  if (library().call("nvrtcCompileProgram", program, static_cast<int>(options.size()), options.data()) != 0) {
    throw RunError("NVRTC could not compile a kernel:\n{}",
                   fetch(program, "nvrtcGetProgramLogSize", "nvrtcGetProgramLog").c_str());
  }
  return fetch(program, "nvrtcGetCUBINSize", "nvrtcGetCUBIN");
}

}  // namespace

std::vector<std::string> toolkit_paths(std::string_view stem, const std::vector<std::string>& versions) {
  std::vector<std::string> folders{"", "/usr/local/cuda/lib64/"};
  if (const char* home = std::getenv("CUDA_HOME"))
    folders.insert(folders.begin(), fmt::format("{}/lib64/", home));
  std::vector<std::string> paths;
  for (const std::string& folder : folders) {
    for (const std::string& version : versions)
      paths.push_back(fmt::format("{}{}.so.{}", folder, stem, version));
  }
  return paths;
}

bool available() { return library().found(); }

std::string compile(const std::string& source, int architecture) {
  int major = 0;
  int minor = 0;
  library().call("nvrtcVersion", &major, &minor);
  const std::string target = fmt::format("--gpu-architecture=sm_{}", architecture);
  std::vector<const char*> options{target.c_str(), "--std=c++17"};
  // One jump to each routine of a tabled kernel, in place of a tree of comparisons.
  if (major >= 13) options.push_back("--jump-table-density=0");
  return cached(fmt::format("nvrtc {}.{} {}\n{}", major, minor, fmt::join(options, " "), source),
                [&] { return run_compiler(source, options); });
}

}  // namespace ampforge::device::nvrtc
