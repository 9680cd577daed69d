#include "backend/target.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>

#include "core/error.hpp"
#include "core/text.hpp"
#include "device/cuda.hpp"

namespace ampforge::backend {
namespace {

constexpr std::array all_targets{Target::interpreter, Target::avx2,     Target::avx512,
                                 Target::cuda,        Target::extended, Target::portable};

// A GPU's start-up and compilation take about as long as one core needs for this many operations.
constexpr double gpu_start_up_operations = 6e10;

std::string processor_name() {
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    // The second is Power's. Arm's kernels name no model.
    if (line.starts_with("model name") || line.starts_with("cpu\t"))
      return std::string(trim(std::string_view(line).substr(line.find(':') + 1)));
  }
  return "unknown processor";
}

}  // namespace

std::string_view name(Target target) {
  constexpr std::array names{"interpreter", "avx2", "avx512", "cuda", "extended", "portable"};
  return names[static_cast<std::size_t>(target)];
}

std::string hardware(Target target) {
  return target == Target::cuda ? device::cuda::properties().name : processor_name();
}

bool available(Target target) {
  switch (target) {
    case Target::interpreter:
    case Target::portable:
    case Target::extended: return true;
    case Target::cuda: return device::cuda::unavailable_reason().empty();
#ifdef AMPFORGE_X86
    case Target::avx2: return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
    case Target::avx512:
      return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
             __builtin_cpu_supports("avx512vl");
#endif
    default: return false;
  }
}

std::vector<Target> available_targets() {
  std::vector<Target> targets;
  std::ranges::copy_if(all_targets, std::back_inserter(targets), [](Target target) {
    if (target == Target::portable) return target == best_cpu_target();
    return target != Target::extended && available(target);
  });
  return targets;
}

Target best_cpu_target() {
  if (available(Target::avx512)) return Target::avx512;
  return available(Target::avx2) ? Target::avx2 : Target::portable;
}

std::size_t memory_budget(Target target) {
  std::size_t free = static_cast<std::size_t>(sysconf(_SC_AVPHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  std::size_t total = 0;
  if (target == Target::cuda) device::cuda::call("cuMemGetInfo_v2", &free, &total);
  return free / 2;
}

Target choose_target(std::string_view device, double operations) {
  const std::string wanted = lowercase(device);
  if (wanted == "cpu") return best_cpu_target();
  if (wanted == "auto") {
    // Not divided by the threads in use: the back end decides the events, and the thread count must not.
    constexpr int typical_cores = 8;
    const bool large = operations > typical_cores * gpu_start_up_operations;
    return large && available(Target::cuda) ? Target::cuda : best_cpu_target();
  }
  for (const Target target : all_targets) {
    if (wanted != name(target)) continue;
    if (available(target)) return target;
    throw InputError("--device {}: {}; use --device auto", device,
                     target == Target::cuda ? device::cuda::unavailable_reason() : "this processor lacks it");
  }
  throw InputError(
      "unknown device '{}'; use auto, cpu, cuda, avx2, avx512, portable, interpreter or extended", device);
}

}  // namespace ampforge::backend
