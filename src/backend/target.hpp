#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ampforge::backend {

/// What runs a kernel. `extended` is the interpreter with long double for f64, a yardstick for rounding
/// errors. `portable` is C++ for any CPU, built by the system's compiler.
enum class Target : std::uint8_t { interpreter, avx2, avx512, cuda, extended, portable };

[[nodiscard]] std::string_view name(Target target);
/// The processor's name, for reports.
[[nodiscard]] std::string hardware(Target target);

[[nodiscard]] bool available(Target target);
/// All but `extended`, and `portable` only where it is the best for the CPU, since it is slow to compile.
[[nodiscard]] std::vector<Target> available_targets();
[[nodiscard]] Target best_cpu_target();
/// Bytes that batches may take: half of what is free now.
[[nodiscard]] std::size_t memory_budget(Target target);

/// The target for a `--device` value: auto, cpu, or a target's name. Throws InputError if it cannot be had.
/// `operations` estimates the job's arithmetic; `auto` takes the GPU only if that repays its start-up.
[[nodiscard]] Target choose_target(std::string_view device, double operations);

}  // namespace ampforge::backend
