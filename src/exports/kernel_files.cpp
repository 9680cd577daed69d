#include "exports/kernel_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "backend/portable_source.hpp"
#include "backend/program.hpp"
#include "backend/source.hpp"
#include "core/error.hpp"

namespace ampforge::exports {
namespace {

using amplitude::MatrixElementKernel;

/// Compilers take minutes for a routine of this many operations.
constexpr std::uint64_t longest_unrolled = 200'000;
/// Kokkos gives a team at most 48 KiB of shared memory on NVIDIA's GPUs, less its own needs. Others have
/// more.
constexpr std::size_t team_shared_bytes = 45'000;
/// With fewer, a team's rows collide in the banks of shared memory.
constexpr std::size_t fewest_shared_events = 4;

constexpr std::string_view shape_header = R"(// How the work is spread over a GPU. No choice changes a value.
#pragma once

#define TABLED {tabled:d}  // Otherwise the kernel is unrolled: one routine, and a thread for each event.
#ifndef TEAM_THREADS
#define TEAM_THREADS {threads}
#endif
#ifndef TEAM_EVENTS
#define TEAM_EVENTS {events}
#endif
#ifndef SHARED_SCRATCH
#define SHARED_SCRATCH {shared:d}  // Otherwise a team's scratch is in global memory.
#endif
#ifndef PROCESSOR_THREADS
#define PROCESSOR_THREADS {resident}  // So many are to share a multiprocessor's registers.
#endif

namespace exported_process {{

constexpr unsigned team_threads = TEAM_THREADS;
constexpr unsigned team_events = TEAM_EVENTS;
constexpr unsigned teams_per_processor = PROCESSOR_THREADS / TEAM_THREADS;
constexpr unsigned long long team_slots = {slots}ULL * team_events;
constexpr unsigned parameter_count = {parameters};

}}  // namespace exported_process
)";

constexpr std::string_view team_header = R"(#pragma once

#include "call.hpp"

// The compiler fuses it where the device can.
#define fma(a, b, c) (a * b + c)

namespace exported_process {{
{}
DEVICE void run_routine(unsigned routine, const Arguments& arguments, index_t event, const unsigned* row,
                        Slot* scratch) {{
  switch (routine) {{
{}  }}
}}

}}  // namespace exported_process

#undef fma
)";

constexpr std::string_view table_function = R"(
std::vector<{0}> {1}_table() {{
  static const {0} table[] = {{{2}
      {{}}}};
  return {{table, table + {3}}};
}}
)";

/// Makes batch 0 the momenta in the user's order and batch 2 alpha_s. The scale is the param card's.
void adapt_inputs(graph::Kernel& kernel, const std::vector<int>& places) {
  const amplitude::Columns columns{static_cast<int>(places.size())};
  for (graph::Routine& routine : kernel.routines) {
    for (graph::Node& node : routine.nodes) {
      if (node.op != graph::Op::input) continue;
      const int column = static_cast<int>(node.payload);
      if (column < columns.alpha_s()) {
        node.payload = columns.momentum(places[column / 4], column % 4);
      } else {
        node =
            column == columns.alpha_s() ? graph::Node{graph::Op::input, graph::Type::f64, 2} : graph::Node{};
      }
    }
  }
  AMPFORGE_EXPECT(backend::Signature(kernel).tables == 0);
}

/// The device's usual kernel, but for the schedule asked for.
MatrixElementKernel requested_kernel(const amplitude::MatrixElement& matrix_element,
                                     const SourceRequest& request, amplitude::Device device) {
  MatrixElementKernel usual = matrix_element.kernel(request.options, device);
  if (request.schedule == "auto" || usual.strategy.tabled == (request.schedule == "tabled")) return usual;
  if (usual.kernel.operations() > longest_unrolled) {
    throw InputError(
        "unrolled, the kernel would have about {} operations, and the limit is {}; use the tabled schedule",
        usual.kernel.operations(), longest_unrolled);
  }
  return matrix_element.kernel(
      request.options, {.tabled = !usual.strategy.tabled, .fermion_weight = usual.strategy.fermion_weight});
}

/// How many events' scratch fits into shared memory; a power of two, or 0.
std::size_t shared_events(const graph::Kernel& kernel) {
  return std::bit_floor(team_shared_bytes / (sizeof(float) * std::max(4U, kernel.scratch_units)));
}

/// A team needs many rows in a step. So it gets the longest waves with which scratch fits into shared memory,
/// if any do.
MatrixElementKernel team_kernel(const amplitude::MatrixElement& matrix_element,
                                const SourceRequest& request) {
  MatrixElementKernel usual = requested_kernel(matrix_element, request, amplitude::Device::gpu);
  if (!usual.strategy.tabled) return usual;
  amplitude::Strategy strategy = usual.strategy;
  strategy.fused_nodes = 0;
  std::optional<MatrixElementKernel> best;
  for (strategy.wave_blocks = 1; strategy.wave_blocks <= 32; strategy.wave_blocks *= 2) {
    MatrixElementKernel next = matrix_element.kernel(request.options, strategy);
    if (shared_events(next.kernel) < fewest_shared_events) break;
    best = std::move(next);
  }
  if (best) return *best;
  strategy.wave_blocks = usual.strategy.wave_blocks;
  return matrix_element.kernel(request.options, strategy);
}

/// The array has a spare last element, since C++ has no empty arrays.
template <class Element>
std::string table_source(std::string_view type, std::string_view name, const std::vector<Element>& elements,
                         std::size_t per_line) {
  std::string text;
  for (std::size_t i = 0; i < elements.size(); ++i)
    fmt::format_to(std::back_inserter(text), "{}{},", i % per_line == 0 ? "\n      " : " ", elements[i]);
  return fmt::format(table_function, type, name, text, elements.size());
}

std::string tables_file(const MatrixElementKernel& source, const std::vector<std::uint32_t>& words,
                        const std::vector<std::string>& steps) {
  // Always with a point or an exponent, so that none is read as an integer.
  const auto reals = [](const std::vector<double>& values) {
    std::vector<std::string> texts(values.size());
    std::ranges::transform(values, texts.begin(), [](double value) { return fmt::format("{:#}", value); });
    return texts;
  };
  return "#include \"tables.hpp\"\n\nnamespace exported_process {\n" +
         table_source("double", "parameter", reals(source.parameters), 4) +
         table_source("double", "coefficient", reals(source.kernel.coefficients), 4) +
         table_source("unsigned", "word", words, 16) + table_source("Step", "step", steps, 4) +
         "\n}  // namespace exported_process\n";
}

}  // namespace

Files vector_kernel_files(const interop::Evaluator& subprocess, const SourceRequest& request) {
  MatrixElementKernel source = requested_kernel(subprocess.matrix_element(), request, amplitude::Device::cpu);
  adapt_inputs(source.kernel, subprocess.places());
  const backend::portable::Source code(source.kernel, 16, "static void run_kernel");
  return {{"kernel.hpp", fmt::format("{}constexpr size_t scratch_bytes = {} * size_t{{WIDENING}};\n",
                                     code.text, code.scratch_bytes)},
          {"tables.cpp", tables_file(source, code.words, {})}};
}

Files team_kernel_files(const interop::Evaluator& subprocess, const SourceRequest& request) {
  MatrixElementKernel source = team_kernel(subprocess.matrix_element(), request);
  graph::Kernel& kernel = source.kernel;
  adapt_inputs(kernel, subprocess.places());
  AMPFORGE_EXPECT(kernel.routines.size() < UINT16_MAX);

  std::string routines;
  std::string cases;
  for (std::size_t i = 0; i < kernel.routines.size(); ++i) {
    std::string body = "\n" + backend::routine_source(kernel.routines[i]);
    body.pop_back();
    body = replaced(body, "\nconst unsigned a", "\n[[maybe_unused]] const unsigned a");
    routines += fmt::format("\nROUTINE(routine{}) {{{}\n}}\n", i, replaced(body, "\n", "\n  "));
    cases += fmt::format("    case {0}: return routine{0}(arguments, event, row, scratch);\n", i);
  }
  std::vector<std::string> steps;
  for (const graph::Step& step : kernel.steps) {
    steps.push_back(fmt::format("{{{}, {}, {}, {}, {}}}", step.routine, step.first_word,
                                kernel.routines[step.routine].row_width, step.rows, step.barrier_after));
  }

  const bool tabled = source.strategy.tabled;
  const bool shared = shared_events(kernel) >= fewest_shared_events;
  const std::string shape =
      fmt::format(shape_header, fmt::arg("tabled", tabled), fmt::arg("threads", shared ? 128 : 256),
                  fmt::arg("events", shared ? std::min<std::size_t>(32, shared_events(kernel)) : 16),
                  fmt::arg("shared", shared), fmt::arg("resident", tabled && shared ? 512 : 256),
                  fmt::arg("slots", std::max(1U, (kernel.scratch_units + 3) / 4)),
                  fmt::arg("parameters", std::max<std::size_t>(1, source.parameters.size())));
  return {{"shape.hpp", shape},
          {"call.hpp", template_text("call.hpp")},
          {"team.hpp", template_text("team.hpp")},
          {"kernel.hpp", fmt::format(team_header, routines, cases)},
          {"tables.cpp", tables_file(source, kernel.scaled_words(1), steps)}};
}

}  // namespace ampforge::exports
