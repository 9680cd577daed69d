#include "pwa/amplitudes/classes.hpp"

#include <dlfcn.h>

#include "core/error.hpp"

namespace ampforge::pwa {

Classes load_classes(std::span<const std::filesystem::path> plug_ins) {
  Classes classes;
  add_small_factors(classes);
  add_pion_waves(classes);
  add_reflectivity_waves(classes);
  for (const std::filesystem::path& path : plug_ins) {
    // Never closed: its functions live as long as any model.
    void* library = dlopen(absolute(path).c_str(), RTLD_NOW);
    void* entry = library != nullptr ? dlsym(library, "ampforge_add_classes") : nullptr;
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the message belongs to this thread
    if (entry == nullptr) throw InputError("cannot load the plug-in {}: {}", path.string(), dlerror());
    reinterpret_cast<decltype(&ampforge_add_classes)>(entry)(classes);
  }
  return classes;
}

}  // namespace ampforge::pwa
