#include "device/shared_library.hpp"

#include <dlfcn.h>

#include "core/error.hpp"

namespace ampforge::device {

SharedLibrary::SharedLibrary(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    handle_ = dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL);
    if (handle_ != nullptr) return;
  }
}

void* SharedLibrary::symbol(const char* name) const {
  void* address = found() ? dlsym(handle_, name) : nullptr;
  if (address == nullptr) throw RunError("no loaded library has the function {}; install a newer one", name);
  return address;
}

}  // namespace ampforge::device
