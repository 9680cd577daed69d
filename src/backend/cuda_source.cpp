#include "backend/cuda_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backend/source.hpp"

namespace ampforge::backend {
namespace {

constexpr std::string_view prelude = R"(typedef unsigned long long index_t;
template <class Number> struct alignas(16) Quad {{ Number values[16 / sizeof(Number)]; }};
struct Batch {{ double* data; index_t stride; }};
struct Arguments {{
  index_t events;
  const unsigned* lists;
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
extern "C" __global__ void __launch_bounds__({}, {}) kernel(const Arguments arguments) {{
)";

constexpr std::string_view unrolled = R"(const index_t event = index_t(blockIdx.x) * blockDim.x + threadIdx.x;
if (event >= arguments.events || !WANTED) return;
{}}}
)";

// A lane without an event repeats another, and a warp with too few rows its last: both write equal values
// twice.
constexpr std::string_view tabled = R"(constexpr unsigned lanes = {lanes}, rows = {rows};
extern __shared__ Quad<double> shared[];
const unsigned lane = threadIdx.x % lanes, row = threadIdx.x / lanes % rows;
char* const scratch = {scratch} + 16 * lane;
#define ROW(w) __ldg(item + 1 + w * rows + row)
#define SCRATCH(type, address, unit) \
  reinterpret_cast<Quad<type>*>(scratch + address)[unit / 4 * lanes].values[unit % 4 * 4 / sizeof(type)]
#define COEFFICIENT(i) __ldg(arguments.coefficients + i)
for (index_t first = index_t(blockIdx.x) * lanes; first < arguments.events; first += index_t(gridDim.x) * lanes) {{
index_t event = first + lane;
const bool wanted = event < arguments.events && WANTED;
const unsigned wanted_lanes = __ballot_sync(~0U, wanted);
if (wanted_lanes == 0) continue;
if (!wanted) event = first + __ffs(wanted_lanes) - 1;
const unsigned* item = arguments.lists + arguments.lists[threadIdx.x / (lanes * rows)];
for (unsigned command = __ldg(item), next; command != {end}U; command = next) switch (command) {{
default: next = __ldg(++item); __syncthreads(); break;
{cases}}}
}}
}}
)";

constexpr std::string_view tabled_case = R"(case {routine}: {{
next = __ldg(item + {length});
{body}item += {length};
}} break;
)";

}  // namespace

WarpLists::WarpLists(const graph::Kernel& kernel, const CudaShape& shape) {
  struct Item {
    const graph::Step* step;
    std::uint32_t first_row;
    std::size_t cost;
  };
  const std::vector<std::uint32_t> scaled = kernel.scaled_words(4 * shape.events);
  const auto rows = static_cast<std::uint32_t>(shape.rows_per_warp());
  std::vector<std::vector<std::uint32_t>> lists(shape.threads / CudaShape::warp);
  std::vector<Item> items;
  for (const graph::Step& step : kernel.steps) {
    constexpr std::size_t overhead = 16;
    for (std::uint32_t row = 0; row < step.rows; row += rows) {
      items.push_back({&step, row, kernel.routines[step.routine].nodes.size() + overhead});
    }
    if (!step.barrier_after) continue;
    // The longest item goes first, each to the warp with the least work.
    std::ranges::stable_sort(items, std::greater{}, &Item::cost);
    std::vector<std::size_t> loads(lists.size());
    for (const Item& item : items) {
      const auto warp = std::ranges::min_element(loads) - loads.begin();
      loads[warp] += item.cost;
      lists[warp].push_back(item.step->routine);
      const int width = kernel.routines[item.step->routine].row_width;
      for (int word = 0; word < width; ++word) {
        for (std::uint32_t row = item.first_row; row < item.first_row + rows; ++row) {
          lists[warp].push_back(
              scaled[item.step->first_word + std::min(row, item.step->rows - 1) * width + word]);
        }
      }
    }
    for (auto& list : lists) list.push_back(barrier);
    items.clear();
  }
  words.resize(lists.size());
  for (std::size_t warp = 0; warp < lists.size(); ++warp) {
    words[warp] = words.size();
    words.insert(words.end(), lists[warp].begin(), lists[warp].end());
    words.push_back(end);
  }
}

std::string cuda_source(const graph::Kernel& kernel, const CudaShape& shape) {
  const Signature signature(kernel);
  const std::string wanted =
      kernel.guard ? fmt::format("COLUMN({}, {}) != 0", kernel.guard->first, kernel.guard->second) : "true";
  const std::string head =
      fmt::format(prelude, signature.columns.size() + 1, signature.tables + 1, signature.parameters + 1,
                  wanted, shape.threads, shape.blocks_per_multiprocessor);
  if (shape.events == 0) {
    std::string steps;
    for (const graph::Step& step : kernel.steps)
      steps += "{\n" + routine_source(kernel.routines[step.routine]) + "}\n";
    return head + fmt::format(unrolled, steps);
  }

  std::string cases;
  for (std::size_t i = 0; i < kernel.routines.size(); ++i) {
    cases +=
        fmt::format(tabled_case, fmt::arg("routine", i), fmt::arg("body", routine_source(kernel.routines[i])),
                    fmt::arg("length", 1 + kernel.routines[i].row_width * shape.rows_per_warp()));
  }
  const std::string scratch = shape.shared_scratch ? "reinterpret_cast<char*>(shared)"
                                                   : fmt::format("arguments.scratch + blockIdx.x * {}ULL",
                                                                 4ULL * kernel.scratch_units * shape.events);
  return head + fmt::format(tabled, fmt::arg("lanes", shape.events), fmt::arg("rows", shape.rows_per_warp()),
                            fmt::arg("scratch", scratch), fmt::arg("end", WarpLists::end),
                            fmt::arg("cases", cases));
}

}  // namespace ampforge::backend
