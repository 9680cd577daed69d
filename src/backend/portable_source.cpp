#include "backend/portable_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "backend/portable_pieces.hpp"
#include "backend/source.hpp"

namespace ampforge::backend::portable {
namespace {

constexpr std::string_view header = R"(#ifndef WIDENING
#define WIDENING 1
#endif
#define LANES ({} * WIDENING)
#define PASSED_ADDRESS {}U
)";

constexpr std::string_view prelude = R"(#define FOUR_LANES(f, i) f(i), f(i + 1), f(i + 2), f(i + 3)
#if LANES == 2
#define EACH_LANE(f) f(0), f(1)
#elif LANES == 4
#define EACH_LANE(f) FOUR_LANES(f, 0)
#elif LANES == 8
#define EACH_LANE(f) FOUR_LANES(f, 0), FOUR_LANES(f, 4)
#else
#define EACH_LANE(f) FOUR_LANES(f, 0), FOUR_LANES(f, 4), FOUR_LANES(f, 8), FOUR_LANES(f, 12)
#endif
typedef __SIZE_TYPE__ size_t;
typedef float floats_lane;
typedef double doubles_lane;
typedef unsigned long long indices_lane;
typedef floats_lane floats __attribute__((vector_size(4 * LANES)));
typedef doubles_lane doubles __attribute__((vector_size(8 * LANES)));
typedef indices_lane indices __attribute__((vector_size(8 * LANES)));
typedef doubles_lane unaligned __attribute__((vector_size(8 * LANES), aligned(8)));
typedef decltype(doubles{} < doubles{}) masks;

struct Call {
  double* const* batches;
  const size_t* strides;
  const double* const* tables;
  const double* parameters;
  const double* coefficients;
  char* scratch;
  size_t first;
};
#define BROADCAST(type, x) (type##_lane(x) - type{})
#define PARAMETER(i) call.parameters[i]
#define COEFFICIENT(i) call.coefficients[i]
#define TABLE(t) call.tables[t]
#define ROW(w) (w == width ? PASSED_ADDRESS : row[w])
#define COLUMN(b, c) (*(unaligned*)(call.batches[b] + c * call.strides[b] + call.first))
#define SCRATCH(type, address, unit) (*(type*)(call.scratch + size_t(address) * WIDENING + unit * 4 * LANES))
#define LANE_NUMBER(i) i
#define event (indices{EACH_LANE(LANE_NUMBER)} + call.first)

// A macro compiles faster than a function, and the compiler fuses it where the CPU can.
#define fma(a, b, c) (a * b + c)
#define INLINE static inline __attribute__((always_inline))
#define SEPARATE static __attribute__((noinline))
#define LANEWISE(type, name, scalar) \
  INLINE type name(type a) { _Pragma("GCC unroll 16") for (int i = 0; i < LANES; ++i) a[i] = scalar(a[i]); return a; }
LANEWISE(floats, sqrt, __builtin_sqrtf)
LANEWISE(doubles, sqrt, __builtin_sqrt)
LANEWISE(doubles, floor, __builtin_floor)
#define LIBRARY(name, parameters, ...) SEPARATE doubles name parameters { \
  for (int i = 0; i < LANES; ++i) a[i] = __builtin_##name(__VA_ARGS__); return a; }
LIBRARY(exp, (doubles a), a[i])
LIBRARY(log, (doubles a), a[i])
LIBRARY(sin, (doubles a), a[i])
LIBRARY(cos, (doubles a), a[i])
LIBRARY(atan2, (doubles a, doubles b), a[i], b[i])
INLINE doubles fabs(doubles a) { return (doubles)((indices)a & ~0ULL >> 1); }
INLINE floats fabs(floats a) { return (floats)((decltype(a < a))a & 0x7FFFFFFF); }
// From 2^52 on, the low bits of a double count whole numbers.
INLINE indices to_integer(doubles a) { return (indices)(a + 0x1p52) ^ 0x4330000000000000ULL; }
INLINE doubles to_real(indices a) { return (doubles)(a | 0x4330000000000000ULL) - 0x1p52; }
#define GATHER_LANE(i) table[at[i]]
INLINE doubles gather(const double* table, indices at) { return doubles{EACH_LANE(GATHER_LANE)}; }
)";

constexpr std::string_view unguarded = R"(#define OUTPUT(b, c, x) COLUMN(b, c) = x
#define WANTED_LANE(i) true
)";

constexpr std::string_view guarded =
    R"(#define OUTPUT(b, c, x) COLUMN(b, c) = COLUMN({0}, {1}) != 0 ? x : COLUMN(b, c)
#define WANTED_LANE(i) (call.first + i < events && COLUMN({0}, {1})[i] != 0)
)";

constexpr std::string_view piece_function = R"(
{} void {}(const Call& __restrict call, const unsigned* __restrict row) {{
constexpr int width = {};
{}}}
)";

constexpr std::string_view routine_function = R"(
static const unsigned* routine{}(const Call& shared, const unsigned* row, unsigned rows) {{
const Call call = shared;
do {{ {}row += {}; }} while (--rows != 0);
return row;
}}
)";

constexpr std::string_view entry = R"(
static const unsigned* (*const routines[])(const Call&, const unsigned*, unsigned) = {{{}}};
{}(size_t events, double* const* batches, const size_t* strides, const double* const* tables,
    const double* parameters, const unsigned* words, const double* coefficients, void* scratch) {{
  Call call{{batches, strides, tables, parameters, coefficients, (char*)scratch, 0}};
  for (; call.first < events; call.first += LANES) {{
    bool wanted = false;
    for (int lane = 0; lane < LANES; ++lane) wanted |= WANTED_LANE(lane);
    for (const unsigned* step = words; wanted && *step != ~0U;) step = routines[*step](call, step + 2, step[1]);
  }}
}}
#undef event
#undef fma
)";

/// Enough to fill a register with the narrowest type.
int lanes_for(const graph::Kernel& kernel, int vector_bytes) {
  const bool single = std::ranges::any_of(kernel.routines, [](const graph::Routine& routine) {
    return std::ranges::find(routine.nodes, graph::Type::f32, &graph::Node::type) != routine.nodes.end();
  });
  return vector_bytes / (single ? 4 : 8);
}

}  // namespace

Source::Source(const graph::Kernel& kernel, int vector_bytes, std::string_view head)
    : lanes(lanes_for(kernel, vector_bytes)) {
  const std::size_t unit_bytes = sizeof(float) * lanes;
  const std::size_t passed_address = (kernel.scratch_units + kernel.scratch_units % 2) * unit_bytes;
  scratch_bytes = passed_address;
  text = fmt::format(header, lanes, passed_address);
  text += prelude;
  text += kernel.guard ? fmt::format(guarded, kernel.guard->first, kernel.guard->second) : unguarded;
  std::string names;
  for (std::size_t i = 0; const graph::Routine& routine : kernel.routines) {
    const Pieces pieces(routine);
    scratch_bytes = std::max(scratch_bytes, passed_address + pieces.passed_units * unit_bytes);
    std::string calls;
    for (std::size_t k = 0; const graph::Routine& piece : pieces.routines) {
      const std::string name = fmt::format("piece{}_{}", i, k++);
      text += fmt::format(piece_function, pieces.routines.size() == 1 ? "INLINE" : "SEPARATE", name,
                          routine.row_width, routine_source(piece, Lanes::vector));
      calls += name + "(call, row); ";
    }
    text += fmt::format(routine_function, i, calls, routine.row_width);
    names += fmt::format("routine{}, ", i++);
  }
  text += fmt::format(entry, names, head);

  const std::vector<std::uint32_t> scaled = kernel.scaled_words(4 * unit_bytes);
  for (const graph::Step& step : kernel.steps) {
    if (step.rows == 0) continue;
    words.insert(words.end(), {static_cast<std::uint32_t>(step.routine), step.rows});
    std::copy_n(scaled.begin() + step.first_word, step.rows * kernel.routines[step.routine].row_width,
                std::back_inserter(words));
  }
  words.push_back(~0U);
}

}  // namespace ampforge::backend::portable
