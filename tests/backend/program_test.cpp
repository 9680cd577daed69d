#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <random>

#include "backend/cuda_scratch.hpp"
#include "backend/cuda_source.hpp"
#include "backend/cuda_spills.hpp"
#include "backend/portable_compiler.hpp"
#include "backend/portable_source.hpp"
#include "core/error.hpp"
#include "device/nvrtc.hpp"
#include "graph/schedule.hpp"
#include "support/run_kernel.hpp"
#include "support/scratch_folder.hpp"

namespace ampforge::backend {
namespace {

using graph::Real;
using graph::Type;
using graph::Values;
using testing::Columns;
using testing::run_kernel;

constexpr int input_columns = 6;
constexpr int output_columns = 8;
const std::vector<double> parameter_values{0.25, -1.5};
const std::vector<double> table_values{-2, -1, -0.5, 0, 0.25, 0.5, 1, 1.5, 2, 3};

Columns random_inputs(std::size_t events) {
  std::mt19937 random(events);
  Columns inputs(input_columns, std::vector<double>(events));
  for (auto& column : inputs)
    std::ranges::generate(column, [&] { return std::uniform_real_distribution(-1., 1.)(random); });
  return inputs;
}

/// Every kind of node, in a form that is continuous and keeps values of order one.
Real random_operation(std::mt19937& random, graph::Trace& trace, const Values& pool, bool single) {
  const auto pick = [&] { return pool[random() % pool.size()]; };
  const Real a = pick();
  const Real b = pick();
  const Real c = pick();
  const Real exact = trace.input(0, static_cast<int>(random() % input_columns));
  switch (random() % 16) {
    case 0: return (a + b) / 2;
    case 1: return (a * b - c) / 2;
    case 2: return (c - a * a) / 2;
    case 3: return (a * b + c) * 0.5 + 0.125;
    case 4: return a / (1 + square(b));
    case 5: return sqrt(abs(a) + 0.5) - 1;
    case 6: return min(a, b) - max(b, c) / 3;
    case 7: return sin(a) * cos(b);
    case 8: return log(1 + exp(a)) / 2;
    case 9: return atan2(a, 2 + abs(b));
    case 10: return select(((exact < 0.25) & !(exact <= -0.5)) | equal(floor(4 * exact), -4), a, -b);
    case 11: return trace.table(0).row(floor(3 * exact + 3), 5, 2)[1] * a / 3;
    case 12: return trace.table(0).find(exact, 10) / 10;
    case 13: {
      const graph::Integer bits = to_integer(floor(1000 * abs(exact))) + trace.event_index();
      return to_real((multiply_low(bits, 0xD2511F53) >> 7 ^ (bits << 3 | 5)) & 1023) / 1024;
    }
    case 14: return convert(a, single ? Type::f32 : Type::f64);
    default: return a * trace.parameter(static_cast<int>(random() % 2)) / 2;
  }
}

Values random_values(unsigned seed, graph::Trace& trace, Values pool, int operations, bool single) {
  std::mt19937 random(seed);
  for (int i = 0; i < operations; ++i) pool.push_back(random_operation(random, trace, pool, single));
  Values results(output_columns);
  for (std::size_t i = 0; i < pool.size(); ++i)
    results[i % output_columns] += pool[i] / static_cast<double>(pool.size());
  return results;
}

/// Layers of tasks that share a few shapes and read each other's results across waves.
graph::Kernel random_tasks(unsigned seed, graph::Schedule& schedule, bool single) {
  std::mt19937 random(seed);
  std::vector<graph::Bundle> bundles = schedule.add({{-1}}, [](graph::TaskInputs& in) {
    return std::vector<Values>{{in.trace.input(0, 0), 0, in.trace.input(0, 1)},
                               {-in.trace.input(0, 2), 2, in.trace.input(0, 2)}};
  });
  for (int i = 0; i < 40; ++i) {
    if (i % 10 == 0) schedule.start_block();
    const unsigned shape = random() % 3;
    const graph::Task task{{shape}, {bundles[random() % bundles.size()], bundles.back()}, {0.01 * i, 0.5}};
    bundles.push_back(schedule.add(task, [&](graph::TaskInputs& in) {
      Values pool = in.coefficients;
      for (const Values* argument : in.arguments) pool.insert(pool.end(), argument->begin(), argument->end());
      return std::vector<Values>{random_values(seed + shape, in.trace, pool, 12, single)};
    })[0]);
  }
  schedule.add({{-2}, {bundles.back()}}, [](graph::TaskInputs& in) {
    for (int i = 0; i < output_columns; ++i) in.trace.output(1, i, (*in.arguments[0])[i]);
    return std::vector<Values>{};
  });
  return schedule.finish();
}

graph::Kernel random_kernel(unsigned seed, bool single) {
  graph::Trace trace;
  Values pool;
  for (int i = 0; i < input_columns; ++i) pool.push_back(trace.input(0, i));
  const Values results = random_values(seed, trace, pool, 150, single);
  for (int i = 0; i < output_columns; ++i) trace.output(1, i, results[i]);
  return trace.kernel();
}

void expect_interpreted(const Columns& found, const graph::Kernel& oracle, const Columns& inputs,
                        bool single) {
  const std::size_t events = inputs.front().size();
  const Columns expected =
      run_kernel(oracle, Target::interpreter, inputs, output_columns, parameter_values, table_values);
  for (int column = 0; column < output_columns; ++column) {
    for (std::size_t event = 0; event < events; ++event) {
      ASSERT_NEAR(found[column][event], expected[column][event], single ? 1e-6 : 1e-14)
          << column << " " << event;
    }
  }
}

void expect_same_results(const graph::Kernel& kernel, Target target, const graph::Kernel& oracle,
                         std::size_t events, bool single) {
  const Columns inputs = random_inputs(events);
  expect_interpreted(run_kernel(kernel, target, inputs, output_columns, parameter_values, table_values),
                     oracle, inputs, single);
}

class EveryTarget : public ::testing::TestWithParam<Target> {
 protected:
  void SetUp() override {
    if (!available(GetParam())) GTEST_SKIP() << "this machine has no " << name(GetParam());
  }
  static unsigned seeds() {
    if (GetParam() == Target::portable) return 2;
    return GetParam() == Target::cuda ? 4 : 40;
  }
};

TEST_P(EveryTarget, RandomGraphsMatchTheInterpreter) {
  for (unsigned seed = 0; seed < seeds(); ++seed) {
    SCOPED_TRACE(seed);
    const graph::Kernel kernel = random_kernel(seed, seed % 2 == 1);
    expect_same_results(kernel, GetParam(), kernel, 1 + 3 * seed, seed % 2 == 1);
  }
}

TEST_P(EveryTarget, TabledTasksMatchUnrolledOnes) {
  for (unsigned seed = 0; seed < seeds(); ++seed) {
    SCOPED_TRACE(seed);
    const bool single = seed % 2 == 1;
    expect_same_results(random_tasks(seed, *graph::tabled_schedule(), single), GetParam(),
                        random_tasks(seed, *graph::unrolled_schedule(), single), 37, single);
  }
}

TEST_P(EveryTarget, TableIndicesAreClamped) {
  graph::Trace trace;
  trace.output(1, 0, trace.table(0).row(trace.input(0, 0), 10)[0]);
  const Columns found = run_kernel(trace.kernel(), GetParam(), {{-5, NAN, 1e300, 4}}, 1, {}, table_values);
  EXPECT_EQ(found[0], (std::vector<double>{-2, -2, 3, 0.25}));
}

TEST_P(EveryTarget, AGuardLeavesUnwantedEventsAlone) {
  graph::Trace trace;
  trace.output(1, 0, trace.input(0, 1) + 1);
  graph::Kernel kernel = trace.kernel();
  kernel.guard = {0, 0};
  Columns inputs{std::vector<double>(35), std::vector<double>(35, 6)};
  std::vector<double> expected(35);
  for (const int event : {1, 2, 34}) {
    inputs[0][event] = 1;
    expected[event] = 7;
  }
  // A GPU's batch does not start as zeros.
  Queue queue(GetParam());
  Batch in(GetParam(), 2, expected.size());
  Batch out(queue, std::vector<double>(expected.size()));
  for (int i = 0; i < 2; ++i) std::ranges::copy(inputs[i], in.column(i).begin());
  in.upload(queue, expected.size());
  compile(kernel, GetParam())->launch(queue, expected.size(), {{&in, &out}});
  out.download(queue, expected.size());
  EXPECT_EQ(std::vector(out.column(0).begin(), out.column(0).end()), expected);
}

INSTANTIATE_TEST_SUITE_P(Targets, EveryTarget,
                         ::testing::Values(Target::interpreter, Target::avx2, Target::avx512, Target::cuda,
                                           Target::portable),
                         [](const auto& info) { return std::string(name(info.param)); });

/// Changes the place in its bundle that each load and store of a routine names.
void move_units(graph::Routine& routine, const std::function<std::uint64_t(std::uint64_t)>& moved) {
  for (graph::Node& node : routine.nodes) {
    if (node.op == graph::Op::load || node.op == graph::Op::store) node.payload = moved(node.payload);
  }
}

TEST(CudaSource, SpillsChangeNoValue) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    const graph::Kernel kernel = random_kernel(seed, false);
    SpilledRoutine spilled = spill_to_slots(kernel.routines[0], 16);
    ASSERT_GT(spilled.slots, 0);
    move_units(spilled.routine, [](std::uint64_t slot) { return 2 * slot; });
    spilled.routine.row_width = 1;
    const graph::Kernel stored{{spilled.routine}, {{}}, {0}, {}, 2U * spilled.slots};
    expect_same_results(stored, Target::interpreter, kernel, 5, false);
  }
}

TEST(CudaSource, SharedMemoryHoldsEveryLiveValue) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const CudaShape shape{.events = 1 << seed % 6};
    const graph::Kernel kernel = random_tasks(seed, *graph::tabled_schedule({.wave_blocks = 2}), false);
    const ScratchLayout layout = lay_out_scratch(kernel, shape);
    // The addresses of a block's first event, in units.
    graph::Kernel moved = kernel;
    moved.scratch_units = layout.bytes / 4;
    for (std::size_t i = 0; const std::uint32_t zero_if_address : kernel.scaled_words(0)) {
      if (zero_if_address == 0) moved.words[i] = 4 * layout.words[i];
      ++i;
    }
    for (graph::Routine& routine : moved.routines)
      move_units(routine, [&](std::uint64_t unit) { return unit / 4 * 4 * shape.line() + unit % 4; });
    expect_same_results(moved, Target::interpreter, kernel, 5, false);
  }
}

TEST(CudaSource, CompilesForBothSchedules) {
  if (!device::nvrtc::available()) GTEST_SKIP() << "NVRTC is not installed";
  for (const graph::Kernel& kernel :
       {random_kernel(1, true), random_tasks(1, *graph::tabled_schedule(), true)}) {
    EXPECT_FALSE(device::nvrtc::compile(CudaSource(kernel, 100'000).text, 80).empty());
  }
}

/// The message of compiling with `compiler` as CXX.
std::string failure_with(const char* compiler) {
  const char* set = std::getenv("CXX");
  const std::string before = set != nullptr ? set : "";
  setenv("CXX", compiler, 1);
  std::string message;
  try {
    static_cast<void>(compile(random_kernel(0, false), Target::portable));
  } catch (const RunError& error) {
    message = error.what();
  }
  setenv("CXX", before.c_str(), 1);
  return message;
}

TEST(Portable, NamesACompilerThatIsMissingOrFails) {
  using ::testing::HasSubstr;
  EXPECT_THAT(failure_with("/no/compiler"), HasSubstr("needs a C++ compiler, and '/no/compiler' cannot"));
  EXPECT_THAT(failure_with("false"), HasSubstr("the compiler 'false' failed"));
  EXPECT_THAT(failure_with("true"), HasSubstr("the compiler 'true' failed"));
}

/// Runs a kernel on embedded inputs, and prints its outputs.
constexpr std::string_view harness = R"(
extern "C" int printf(const char*, ...);
alignas(64) double in[][{events}] = {{{inputs}}}, out[{outputs}][{events}], scratch[{scratch} / 8 + 1];
const double parameters[] = {{{parameters}}}, table[] = {{{table}}}, coefficients[] = {{{coefficients}}};
const unsigned words[] = {{{words}}};
int main() {{
  double* const batches[] = {{in[0], out[0]}};
  const size_t strides[] = {{{events}, {events}}};
  const double* const tables[] = {{table}};
  {function}({events}, batches, strides, tables, parameters, words, coefficients, scratch);
  for (auto& column : out) for (double value : column) printf("%.17g\n", value);
}}
)";

void expect_right_on_aarch64(const graph::Kernel& kernel, bool single) {
  constexpr std::size_t events = 16;
  constexpr int neon_bytes = 16;
  const Columns inputs = random_inputs(events);
  const portable::Source source(kernel, neon_bytes);
  const auto list = [](const auto& values) { return fmt::format("{}", fmt::join(values, ", ")); };
  std::string input_list;
  for (const auto& column : inputs) input_list += list(column) + ", ";

  using fmt::arg;
  testing::ScratchFolder folder;
  folder.write(
      "test.cpp",
      source.text + fmt::format(harness, arg("events", events), arg("inputs", input_list),
                                arg("outputs", output_columns), arg("scratch", source.scratch_bytes),
                                arg("parameters", list(parameter_values)), arg("table", list(table_values)),
                                arg("coefficients", list(kernel.coefficients)),
                                arg("words", list(source.words)), arg("function", portable::function_name)));
  const std::string command =
      fmt::format("cd '{}' && aarch64-linux-gnu-g++ {} -static test.cpp && qemu-aarch64 a.out > results",
                  folder.path().string(), fmt::join(portable::compiler_options(), " "));
  ASSERT_EQ(std::system(command.c_str()), 0);

  Columns found(output_columns, std::vector<double>(events));
  std::ifstream results(folder.path() / "results");
  for (auto& column : found) {
    for (double& value : column) ASSERT_TRUE(results >> value);
  }
  expect_interpreted(found, kernel, inputs, single);
}

TEST(Portable, MatchesTheInterpreterOnAarch64) {
  if (std::system("(command -v aarch64-linux-gnu-g++ && command -v qemu-aarch64) > /dev/null") != 0)
    GTEST_SKIP() << "g++-aarch64-linux-gnu or qemu-user is not installed";
  for (const bool single : {false, true}) {
    SCOPED_TRACE(single);
    expect_right_on_aarch64(random_kernel(2, single), single);
    expect_right_on_aarch64(random_tasks(2, *graph::tabled_schedule(), single), single);
  }
}

}  // namespace
}  // namespace ampforge::backend
