#include "backend/cuda_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backend/cuda_lists.hpp"
#include "backend/cuda_scratch.hpp"
#include "backend/cuda_spills.hpp"
#include "backend/source.hpp"

namespace ampforge::backend {
namespace {

constexpr std::string_view prelude = R"(typedef unsigned long long index_t;
struct Batch {{ double* data; index_t stride; }};
struct Arguments {{
  index_t events;
  const uint4* lists;
  const double* coefficients;
  char* scratch;
  Batch batches[{}];
  const double* tables[{}];
  double parameters[{}];
}};
#define PARAMETER(i) arguments.parameters[i]
#define COLUMN(b, c) arguments.batches[b].data[c * arguments.batches[b].stride + event]
#define TABLE(t) arguments.tables[t]
#define WANTED ({})
#define KERNEL extern "C" __global__ void __launch_bounds__({}, {}) kernel(const Arguments arguments)
extern __shared__ uint4 shared[];
)";

// Spills are volatile, or the compiler would undo them.
constexpr std::string_view unrolled = R"(KERNEL {{
constexpr int threads = {threads}, near = {near};
const index_t event = index_t(blockIdx.x) * threads + threadIdx.x;
if (event >= arguments.events || !WANTED) return;
index_t far[{far} + 1];
#define SCRATCH(type, address, slot) *reinterpret_cast<volatile type*>( \
  slot < near ? reinterpret_cast<index_t*>(shared) + slot * threads + threadIdx.x : far + (slot - near))
{steps}}}
)";

// A lane without an event repeats another, and a warp with too few rows its last: both write equal values
// twice. Packets are read by volatile statements, which stay ahead of the work that hides their latency.
constexpr std::string_view tabled =
    R"(constexpr unsigned lanes = {lanes}, rows = {rows}, neighbours = {neighbours};
constexpr unsigned line = {line}, bits = {bits}, half = bits / 2;
template <class Number> struct alignas(16) Slot {{ Number values[16 / sizeof(Number)]; }};
__device__ uint4 read(const uint4* packet) {{
  uint4 p;
  asm volatile("ld.global.nc.L1::evict_last.v4.u32 {{%0, %1, %2, %3}}, [%4];"
               : "=r"(p.x), "=r"(p.y), "=r"(p.z), "=r"(p.w) : "l"(packet));
  return p;
}}
template <unsigned i> __device__ unsigned word(const uint4* packets) {{
  const uint4 p = packets[i * bits / 128];
  const unsigned part = i * bits / 32 % 4;
  return (part == 0 ? p.x : part == 1 ? p.y : part == 2 ? p.z : p.w) >> i * bits % 32 & ~0U >> 32 - bits;
}}
#define BARRIER asm volatile("bar.sync 1, {threads};" ::: "memory")
#define WAIT _Pragma("unroll 1") for (unsigned left = command >> half + 1; left > 0; --left) BARRIER
#define ROW(w) word<w + 1>(packets)
#define SCRATCH(type, address, unit) \
  reinterpret_cast<Slot<type>*>(scratch + (address * 16 ^ lane * 16))[unit / 4 * line].values[unit % 4 * 4 / sizeof(type)]
#define COEFFICIENT(i) __ldg(arguments.coefficients + i)
KERNEL {{
const unsigned thread = threadIdx.x % 32, lane = thread / neighbours % lanes;
const unsigned row = thread % neighbours + thread / (neighbours * lanes) * neighbours;
char* const scratch = {scratch};
const uint4* const list = arguments.lists + reinterpret_cast<const unsigned*>(arguments.lists)[threadIdx.x / 32] + row;
const index_t stride = index_t(gridDim.x) * lanes;
for (index_t first = index_t(blockIdx.x) * lanes; first < arguments.events; first += stride) {{
const uint4* item = list;
uint4 next = read(item);
index_t event = first + lane;
const bool wanted = event < arguments.events && WANTED;
const unsigned wanted_threads = __ballot_sync(~0U, wanted);
if (wanted_threads == 0) continue;
if (!wanted) event = first + (__ffs(wanted_threads) - 1) / neighbours % lanes;
for (unsigned column = threadIdx.x / lanes; column < {inputs} && event + stride < arguments.events; column += blockDim.x / lanes)
  asm volatile("prefetch.global.L2 [%0];" :: "l"(&COLUMN(0, column) + stride));
for (;;) {{
const uint4 head = next;
const unsigned command = word<0>(&head);
if (command >> half & 1) BARRIER;
switch (command % (1U << half)) {{
default: __builtin_unreachable();
case {end}: WAIT; goto done;
{cases}}}
}}
done:;
}}
}}
)";

constexpr std::string_view tabled_case = R"(case {routine}: {{
const uint4 packets[] = {{head{more}}};
next = read(item += {packets} * rows);
WAIT;
{body}}} break;
)";

constexpr int registers_per_multiprocessor = 65536;
constexpr int most_registers = 255;
constexpr int fewest_resident_threads = 256;  // Each then has the most registers.
/// The driver keeps this much of a multiprocessor's shared memory for each block.
constexpr int reserved_shared_bytes = 1024;

/// The compiler needs the other registers for addresses, for divisions, and to start loads early.
int usable(int registers) { return registers * 4 / 5; }

/// With `threads` in a block and `resident` on a multiprocessor, unless the options say otherwise.
CudaShape with_threads(int threads, int resident, const LaunchOptions& options) {
  if (options.threads > 0) threads = options.threads;
  if (options.registers > 0) resident = registers_per_multiprocessor / options.registers;
  return {threads, std::max(1, resident / threads)};
}

std::string write_unrolled(CudaSource& source, const graph::Kernel& kernel, int shared_bytes,
                           const LaunchOptions& options) {
  // A short kernel spills little with fewer registers, and a third block hides more of its latency.
  const bool is_short = kernel.operations() < 1200;
  const CudaShape shape = source.shape = with_threads(128, is_short ? 384 : fewest_resident_threads, options);
  const int registers = std::min(
      most_registers, registers_per_multiprocessor / (shape.threads * shape.blocks_per_multiprocessor));
  std::string steps;
  int slots = 0;
  for (const graph::Step& step : kernel.steps) {
    const graph::Routine& routine = kernel.routines[step.routine];
    const SpilledRoutine spilled =
        is_short ? SpilledRoutine{routine} : spill_to_slots(routine, usable(registers));
    steps += "{\n" + routine_source(spilled.routine) + "}\n";
    slots = std::max(slots, spilled.slots);
  }
  const int room =
      (shared_bytes + reserved_shared_bytes) / shape.blocks_per_multiprocessor - reserved_shared_bytes;
  const int near = std::min(slots, room / 8 / shape.threads);
  source.scratch_bytes = std::size_t{8} * near * shape.threads;
  return fmt::format(unrolled, fmt::arg("threads", shape.threads), fmt::arg("near", near),
                     fmt::arg("far", slots - near), fmt::arg("steps", steps));
}

/// As many events as shared memory holds, if it holds any.
ScratchLayout choose_scratch(const graph::Kernel& kernel, std::size_t shared_bytes, int wanted_events,
                             CudaShape& shape) {
  const std::size_t event_bytes = std::size_t{4} * kernel.scratch_units;
  for (shape.events = wanted_events > 0 ? wanted_events : CudaShape::warp;
       shape.events >= std::max(1, wanted_events); shape.events /= 2) {
    // The layout here is tighter than the kernel's own, but not by a third.
    if (2 * event_bytes * shape.events > 3 * shared_bytes) continue;
    ScratchLayout layout = lay_out_scratch(kernel, shape);
    if (layout.bytes <= shared_bytes) return layout;
  }
  shape.shared_scratch = false;
  shape.events = wanted_events > 0 ? wanted_events : event_bytes < 1U << 20U ? 16 : 8;
  return lay_out_scratch(kernel, shape);
}

/// The most threads on a multiprocessor whose registers hold nearly all values of the busy routines.
int resident_threads(const graph::Kernel& kernel) {
  constexpr double nodes_per_spill = 600;
  std::vector<double> rows(kernel.routines.size());
  for (const graph::Step& step : kernel.steps) rows[step.routine] += step.rows;
  for (const int threads : {768, 512, 384}) {
    const int registers = usable(registers_per_multiprocessor / threads);
    double excess = 0;
    for (std::size_t i = 0; const graph::Routine& routine : kernel.routines) {
      excess += rows[i++] * (nodes_per_spill * spilled_values(routine, registers) -
                             static_cast<double>(routine.nodes.size()));
    }
    if (excess <= 0) return threads;
  }
  return fewest_resident_threads;
}

std::string write_tabled(CudaSource& source, const graph::Kernel& kernel, int shared_bytes,
                         const LaunchOptions& options) {
  CudaShape& shape = source.shape;
  ScratchLayout scratch = choose_scratch(kernel, shared_bytes, options.events, shape);
  const int resident = shape.shared_scratch ? resident_threads(kernel) : 512;
  // So few warps leave a multiprocessor idle in a block's narrow phases, unless a second block fills them.
  if (resident == fewest_resident_threads && shape.events == CudaShape::warp && options.events == 0)
    scratch = choose_scratch(kernel, shared_bytes, CudaShape::warp / 2, shape);
  const bool two_fit =
      shape.shared_scratch && 2 * scratch.bytes + reserved_shared_bytes <= std::size_t(shared_bytes);
  const CudaShape threads = with_threads(two_fit ? resident / 2 : resident, resident, options);
  shape.threads = threads.threads;
  shape.blocks_per_multiprocessor = threads.blocks_per_multiprocessor;
  WarpLists lists(kernel, scratch.words, shape);

  std::string cases;
  for (std::size_t i = 0; i < kernel.routines.size(); ++i) {
    const int packets = lists.packets(kernel.routines[i]);
    std::string more;
    for (int packet = 1; packet < packets; ++packet) more += fmt::format(", read(item + {} * rows)", packet);
    cases += fmt::format(tabled_case, fmt::arg("routine", i), fmt::arg("more", more),
                         fmt::arg("packets", packets), fmt::arg("body", routine_source(kernel.routines[i])));
  }
  source.lists = std::move(lists.data);
  source.scratch_bytes = scratch.bytes;
  const std::vector<int> columns = Signature(kernel).columns;
  return fmt::format(
      tabled, fmt::arg("lanes", shape.events), fmt::arg("rows", shape.rows_per_warp()),
      fmt::arg("neighbours", shape.neighbours()), fmt::arg("line", shape.line()),
      fmt::arg("bits", lists.word_bits), fmt::arg("threads", shape.threads),
      fmt::arg("inputs", columns.empty() ? 0 : columns[0]),
      fmt::arg("scratch", shape.shared_scratch
                              ? "reinterpret_cast<char*>(shared)"
                              : fmt::format("arguments.scratch + blockIdx.x * {}ULL", scratch.bytes)),
      fmt::arg("end", kernel.routines.size()), fmt::arg("cases", cases));
}

}  // namespace

CudaSource::CudaSource(const graph::Kernel& kernel, int shared_bytes, const LaunchOptions& options) {
  const std::string body =
      (kernel.words.empty() ? write_unrolled : write_tabled)(*this, kernel, shared_bytes, options);
  const Signature signature(kernel);
  const std::string wanted =
      kernel.guard ? fmt::format("COLUMN({}, {}) != 0", kernel.guard->first, kernel.guard->second) : "true";
  text = fmt::format(prelude, signature.columns.size() + 1, signature.tables + 1, signature.parameters + 1,
                     wanted, shape.threads, shape.blocks_per_multiprocessor) +
         body;
}

}  // namespace ampforge::backend
