#include "pwa/benchmark.hpp"

#include <chrono>
#include <utility>

#include "device/threads.hpp"
#include "pwa/event_kernel.hpp"

namespace ampforge::pwa {
namespace {

double seconds_of(const std::function<void()>& call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

double seconds_per_call(const std::function<void()>& call) {
  call();
  double seconds = 0;
  int calls = 0;
  for (; seconds < 1; ++calls) seconds += seconds_of(call);
  return seconds / calls;
}

Rates measure_rates(const Model& model, const Reaction& reaction, const Production& production,
                    const Generation& generation) {
  const bool on_gpu = generation.target == backend::Target::cuda;
  const std::size_t launch = events_per_launch(generation.target) * (on_gpu ? 4 : 1);
  Events sample;
  GenerationSummary summary;
  const double seconds = seconds_of([&] {
    summary = generate(model, reaction, production, generation, [&](const Events& events) {
      if (sample.size() < launch) sample.append(events);
    });
  });
  while (sample.size() < launch) sample.append(Events(sample));

  graph::Trace trace;
  trace.output(1, 0,
               model.intensity(reaction, in_precision(model.traced_point(trace, sample.particles()),
                                                      generation.precision)));
  const graph::Kernel kernel = trace.kernel();
  const std::shared_ptr<const backend::Program> program = backend::compile(kernel, generation.target);
  Workspaces spaces(generation.target, sample.columns.size(), 1, launch, model.table());
  const std::size_t tasks = on_gpu ? 1 : device::thread_count();
  constexpr std::size_t repeats = 100;
  std::vector<char> is_loaded(device::thread_count());
  const double per_round = seconds_per_call([&] {
    spaces.for_each(tasks, [&](std::size_t /*task*/, Workspace& space) {
      if (std::exchange(is_loaded[tasks == 1 ? 0 : device::thread_index()], 1) == 0)
        space.load(sample, 0, launch);
      for (std::size_t i = 0; i < repeats; ++i)
        program->launch(space.queue, launch, {{&space.inputs, &space.outputs}, {&space.table}, {}});
      space.queue.wait();
    });
  });
  const auto events = static_cast<double>(generation.events);
  return {static_cast<double>(tasks * repeats * launch) / per_round, events / seconds,
          events / static_cast<double>(summary.trials), kernel.operations()};
}

}  // namespace ampforge::pwa
