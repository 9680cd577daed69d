#include "pwa/event_kernel.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "device/threads.hpp"

namespace ampforge::pwa {

using backend::Target;

std::size_t events_per_launch(Target target) { return target == Target::cuda ? 1U << 18U : 512; }

Workspace::Workspace(Target target, std::size_t input_columns, std::size_t output_columns, std::size_t events,
                     std::span<const double> table_values)
    : queue(target),
      inputs(target, std::max(1, static_cast<int>(input_columns)), events),
      outputs(target, std::max(1, static_cast<int>(output_columns)), events),
      table(queue, table_values) {}

void Workspace::load(const Events& events, std::size_t first, std::size_t count) {
  for (std::size_t i = 0; i < events.columns.size(); ++i) {
    std::copy_n(&events.columns[i][first], count, inputs.column(static_cast<int>(i)).begin());
  }
  inputs.upload(queue, count);
}

Workspaces::Workspaces(Target target, std::size_t input_columns, std::size_t output_columns,
                       std::size_t events, std::span<const double> table)
    : target_(target), make_([=] {
        return std::make_unique<Workspace>(target, input_columns, output_columns, events, table);
      }) {}

void Workspaces::for_each(std::size_t count, const std::function<void(std::size_t, Workspace&)>& body) {
  made_.resize(std::max<std::size_t>(made_.size(), device::thread_count()));
  const auto run = [&](std::size_t index, int thread) {
    if (!made_[thread]) made_[thread] = make_();
    body(index, *made_[thread]);
  };
  if (target_ == Target::cuda || count == 1) {
    for (std::size_t index = 0; index < count; ++index) run(index, 0);
  } else {
    device::parallel_for(count, [&](std::size_t index) { run(index, device::thread_index()); });
  }
}

EventKernel::EventKernel(const Model& model, const Reaction& reaction, Target target,
                         const Functions& functions, std::span<const std::size_t> varying)
    : model_(model), reaction_(reaction), target_(target) {
  graph::Trace trace;
  const std::size_t particles = reaction.particles.size();
  // One more column, which is finite only if all are.
  Real check;
  for (const Real& value : functions(model.traced_point(trace, particles, varying))) {
    trace.output(1, static_cast<int>(outputs_++), value);
    check += value;
  }
  trace.output(1, static_cast<int>(outputs_), check);
  program_ = backend::compile(trace.kernel(), target);
  workspaces_.emplace(target, 4 * particles, outputs_ + 1, events_per_launch(target), model.table());
}

void EventKernel::run(const Events& events, std::span<const double> parameters, const Part& use) {
  const auto load = [&](std::size_t first, std::size_t count, backend::Batch& inputs) {
    for (std::size_t i = 0; i < 4 * events.particles(); ++i)
      std::copy_n(&events.columns[i][first], count, inputs.column(static_cast<int>(i)).begin());
  };
  if (const auto failure = run(events.size(), load, parameters, use))
    explain_failure(model_, reaction_, events, *failure);
}

std::optional<std::size_t> EventKernel::run(std::size_t events, const Part& load,
                                            std::span<const double> parameters, const Part& use) {
  const std::size_t step = events_per_launch(target_);
  std::vector<std::size_t> failures((events + step - 1) / step, SIZE_MAX);
  workspaces_->for_each(failures.size(), [&](std::size_t launch, Workspace& space) {
    const std::size_t first = launch * step;
    const std::size_t count = std::min(step, events - first);
    load(first, count, space.inputs);
    space.inputs.upload(space.queue, count);
    program_->launch(space.queue, count, {{&space.inputs, &space.outputs}, {&space.table}, parameters});
    space.outputs.download(space.queue, count);
    const std::span<const double> checks = space.outputs.column(static_cast<int>(outputs_)).first(count);
    const auto bad = std::ranges::find_if(checks, [](double value) { return !std::isfinite(value); });
    if (bad != checks.end()) failures[launch] = first + (bad - checks.begin());
    use(first, count, space.outputs);
  });
  for (const std::size_t index : failures) {
    if (index != SIZE_MAX) return index;
  }
  return std::nullopt;
}

std::vector<std::vector<double>> EventKernel::evaluate(const Events& events,
                                                       std::span<const double> parameters) {
  std::vector<std::vector<double>> columns(outputs_, std::vector<double>(events.size()));
  run(events, parameters, [&](std::size_t first, std::size_t count, backend::Batch& results) {
    for (std::size_t i = 0; i < outputs_; ++i) {
      std::copy_n(results.column(static_cast<int>(i)).begin(), count, &columns[i][first]);
    }
  });
  return columns;
}

void explain_failure(const Model& model, const Reaction& reaction, const Events& events, std::size_t index) {
  const std::vector<double> values = model.configuration().starting_values();
  model.explain_failure(
      reaction, {events.momenta(index), {values.begin(), values.end()}},
      fmt::format("{}, at the event whose beam energy is {:.7g}", events.source, events.columns[0][index]));
}

Point in_precision(Point point, graph::Type precision) {
  for (FourVector& p : point.momenta) {
    for (Real* part : {&p.e, &p.x, &p.y, &p.z}) *part = convert(*part, precision);
  }
  return point;
}

EventKernel intensity_kernel(const Model& model, const Reaction& reaction, Target target,
                             graph::Type precision) {
  return {model, reaction, target, [&](const Point& point) {
            return std::vector{model.intensity(reaction, in_precision(point, precision))};
          }};
}

EventKernel amplitude_kernel(const Model& model, const Reaction& reaction, Target target,
                             std::span<const std::size_t> varying) {
  const auto parts = [&](const Point& point) {
    std::vector<Real> result;
    for (const Complex& amplitude : model.amplitudes(reaction, point)) {
      result.insert(result.end(), {amplitude.re, amplitude.im});
    }
    return result;
  };
  return {model, reaction, target, parts, varying};
}

}  // namespace ampforge::pwa
