#include "generator/profile.hpp"

#include <algorithm>

#include "core/stopwatch.hpp"
#include "device/threads.hpp"

namespace ampforge::generator {
namespace {

struct Sweep {
  std::string name;
  std::vector<int> values;
  std::function<void(Tuning&, int)> set;
};

/// Beyond this an unrolled kernel takes minutes to compile, and is slow as well.
constexpr std::uint64_t most_unrolled_on_gpu = 15'000;
constexpr std::uint64_t most_unrolled_on_cpu = 300'000;

/// The sweeps that apply to a result's schedule and device, in the order to take them.
std::vector<Sweep> sweeps_for(const BenchmarkResult& best, bool gpu) {
  const auto strategy = [](auto field) {
    return [field](Tuning& tuning, int value) { (*tuning.strategy).*field = value; };
  };
  const auto launch = [](auto field) {
    return [field](Tuning& tuning, int value) { tuning.launch.*field = value; };
  };
  using amplitude::Strategy;
  using backend::LaunchOptions;
  const bool tabled = best.tuning.strategy->tabled;
  std::vector<Sweep> sweeps{{"fermion_weight", {1, 2, 8}, strategy(&Strategy::fermion_weight)},
                            {"block_helicities", {2, 4, 8, 16}, strategy(&Strategy::block_helicities)},
                            {"fused_colours", {1, 2, 6, 24}, strategy(&Strategy::fused_colours)}};
  if (tabled) {
    sweeps.push_back({"regular", {0, 1}, strategy(&Strategy::regular)});
    sweeps.push_back({"inlined_legs", {0, 1, 2}, strategy(&Strategy::inlined_legs)});
    sweeps.push_back({"squares_per_task", {1, 2, 3, 6, 24}, strategy(&Strategy::squares_per_task)});
    sweeps.push_back({"recomputed_legs", {0, 1, 2, 3, 4, 5}, strategy(&Strategy::recomputed_legs)});
    sweeps.push_back({"wave_blocks", {1, 2, 4, 8, 32}, strategy(&Strategy::wave_blocks)});
    sweeps.push_back({"fused_nodes", {0, 1500, 3000, 8000}, strategy(&Strategy::fused_nodes)});
  }
  if (gpu && tabled)
    sweeps.push_back({"events_per_block", {1, 2, 4, 8, 16, 32}, launch(&LaunchOptions::events)});
  if (gpu) {
    sweeps.push_back(
        {"threads_per_block", {32, 64, 128, 256, 384, 512, 768}, launch(&LaunchOptions::threads)});
    sweeps.push_back({"register_cap", {64, 96, 128, 168, 256}, launch(&LaunchOptions::registers)});
    sweeps.push_back({"streams", {1, 2, 4, 8}, [](Tuning& tuning, int value) { tuning.streams = value; }});
  }
  Sweep& batches =
      sweeps.emplace_back(Sweep{"batch", {}, [](Tuning& tuning, int value) { tuning.batch = value; }});
  for (int size = 2 * best.tuning.batch; size > 0 && size >= best.tuning.batch / 256; size /= 4)
    batches.values.insert(batches.values.begin(), size);
  return sweeps;
}

class Profiler {
 public:
  Profiler(const Benchmark& benchmark, double seconds, const std::function<void(const ProfilePoint&)>& report)
      : benchmark_(benchmark),
        seconds_(seconds),
        report_(report),
        best_(benchmark.run(benchmark.compile({}), 0, seconds)) {
    report({"default", 0, best_});
  }

  BenchmarkResult run() {
    const bool gpu = benchmark_.target() == backend::Target::cuda;
    if (best_.operations <= (gpu ? most_unrolled_on_gpu : most_unrolled_on_cpu)) {
      take({"tabled", {0, 1}, [](Tuning& tuning, int value) { tuning.strategy->tabled = value == 1; }});
    }
    for (const Sweep& sweep : sweeps_for(best_, gpu)) take(sweep);

    // All phases together, since that is what fusing changes.
    for (const bool fused : {false, true}) {
      BenchmarkResult result = benchmark_.run(benchmark_.compile(best_.tuning, fused), 0, seconds_);
      result.seconds.matrix_elements += result.seconds.random_numbers + result.seconds.phase_space;
      report_({"fused_with_phase_space", fused ? 1 : 0, result});
    }
    return best_;
  }

 private:
  void take(const Sweep& sweep) {
    std::vector<std::optional<Benchmark::Candidate>> candidates(sweep.values.size());
    device::parallel_for(candidates.size(), [&](std::size_t i) {
      Tuning tuning = best_.tuning;
      sweep.set(tuning, sweep.values[i]);
      candidates[i] = benchmark_.compile(tuning);
    });
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      const BenchmarkResult result = benchmark_.run(*candidates[i], 0, seconds_);
      report_({sweep.name, sweep.values[i], result});
      // A change must gain more than the timing noise.
      if (result.rate() > 1.01 * best_.rate()) best_ = result;
    }
  }

  const Benchmark& benchmark_;
  double seconds_;
  const std::function<void(const ProfilePoint&)>& report_;
  BenchmarkResult best_;
};

}  // namespace

BenchmarkResult profile(const Benchmark& benchmark, double seconds,
                        const std::function<void(const ProfilePoint&)>& report) {
  return Profiler(benchmark, seconds, report).run();
}

double peak_operations(backend::Target target, graph::Type type) {
  graph::Trace trace;
  const graph::Real factor = convert(trace.input(0, 0), type);
  std::array<graph::Real, 12> chains;
  for (int i = 0; graph::Real & chain : chains) chain = factor + ++i;
  for (int step = 0; step < 100; ++step) {
    for (graph::Real& chain : chains) chain = chain * factor + factor;
  }
  for (const graph::Real& chain : std::span(chains).subspan(1)) chains[0] += chain;
  trace.output(0, 1, chains[0]);
  const graph::Kernel kernel = trace.kernel();
  const auto program = backend::compile(kernel, target);

  const bool gpu = target == backend::Target::cuda;
  const std::size_t events = gpu ? 1U << 22U : 1U << 12U;
  std::vector<double> fastest(gpu ? 1 : device::thread_count());
  device::parallel_for(fastest.size(), [&](std::size_t thread) {
    backend::Queue queue(target);
    backend::Batch batch(target, 2, events);
    std::ranges::fill(batch.column(0), 0.5);
    batch.upload(queue, events);
    for (int repeat = 0; repeat < 200; ++repeat) {
      Stopwatch watch;
      program->launch(queue, events, {{&batch}});
      queue.wait();
      fastest[thread] =
          std::max(fastest[thread], static_cast<double>(events * kernel.operations()) / watch.lap());
    }
  });
  return std::ranges::max(fastest) * static_cast<double>(fastest.size());
}

}  // namespace ampforge::generator
