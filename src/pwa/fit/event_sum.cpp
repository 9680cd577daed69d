#include "pwa/fit/event_sum.hpp"

#include <algorithm>
#include <numeric>

#include "graph/derivative.hpp"
#include "pwa/fit/sums.hpp"

namespace ampforge::pwa {
namespace {

using backend::Target;

/// Launches are dealt to at most this many groups, whose sums are added in order.
constexpr std::size_t most_groups = 128;
constexpr int folded_rows = 2048;

graph::Stages split(const Model& model, std::size_t particles, std::span<const std::size_t> varying,
                    const std::function<Real(const Point&)>& term) {
  graph::Trace trace;
  const Real value = term(model.traced_point(trace, particles, varying));
  return {trace, trace.input(0, static_cast<int>(4 * particles)) * value};
}

/// Reads a batch as a table. Its parameters are the batch's stride and its number of events.
graph::Kernel fold_kernel(std::size_t capacity, std::size_t columns) {
  graph::Trace trace;
  const Real position = to_real(trace.event_index());
  const Real column = floor(position / folded_rows);
  const Real row = position - column * folded_rows;
  const graph::Table::Row values =
      trace.table(0).row(row, folded_rows, 1, min(column, columns - 1.0) * trace.parameter(0));
  Real sum;
  for (int offset = 0; offset < static_cast<int>(capacity); offset += folded_rows) {
    sum += select(row + offset < trace.parameter(1), values[offset], 0);
  }
  trace.output(0, 0, sum);
  return trace.kernel();
}

}  // namespace

EventSum::EventSum(const Model& model, std::size_t particles, Target target,
                   std::span<const std::size_t> varying, const std::function<Real(const Point&)>& term,
                   std::shared_ptr<device::Communicator> ranks)
    : ranks_(std::move(ranks)),
      target_(target),
      count_(varying.size()),
      stages_(split(model, particles, varying, term)),
      first_stage_(backend::compile(stages_.first(), target)),
      slope_(compile_summand(false)),
      workspaces_(target, 4 * particles + 1, 1 + count_, events_per_launch(target), model.table()) {
  if (target != Target::cuda) return;
  fold_ = backend::compile(fold_kernel(events_per_launch(target), 1 + count_), target);
  folded_.emplace(target, 1, (1 + count_) * folded_rows);
}

EventSum::Summand EventSum::compile_summand(bool is_second_order) const {
  graph::Trace trace;
  std::vector<Real> variables;
  for (std::size_t i = 0; i < count_; ++i) variables.push_back(trace.parameter(static_cast<int>(i)));
  const Real value = stages_.second(trace);
  std::vector<Real> outputs = gradient(value, variables);
  if (is_second_order) {
    Real along;
    for (std::size_t i = 0; i < count_; ++i)
      along += outputs[i] * trace.parameter(static_cast<int>(count_ + i));
    outputs = gradient(along, variables);
  } else {
    outputs.push_back(value);
  }
  Summand summand;
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].is_zero()) continue;
    trace.output(1, static_cast<int>(summand.places.size()), outputs[i]);
    summand.places.push_back(i);
  }
  summand.program = backend::compile(trace.kernel(), target_);
  return summand;
}

void EventSum::add(const Events& events) {
  const auto start_of = [&](std::size_t rank) { return events.size() * rank / ranks_->size(); };
  std::vector<std::size_t> share(start_of(ranks_->rank() + 1) - start_of(ranks_->rank()));
  std::iota(share.begin(), share.end(), start_of(ranks_->rank()));
  pending_.append(events.pick(share));
  if (pending_.size() >= events_per_launch(target_)) stage_pending();
}

void EventSum::clear() {
  pending_ = {};
  staged_.clear();
}

void EventSum::stage_pending() {
  const std::size_t step = events_per_launch(target_);
  const std::size_t known = staged_.size();
  staged_.resize(known + (pending_.size() + step - 1) / step);
  workspaces_.for_each(staged_.size() - known, [&](std::size_t index, Workspace& space) {
    const std::size_t count = std::min(step, pending_.size() - index * step);
    const backend::Batch& staged =
        staged_[known + index].emplace(target_, std::max(1, stages_.columns()), count);
    space.load(pending_, index * step, count);
    first_stage_->launch(space.queue, count, {{&space.inputs, &staged}, {&space.table}, {}});
    space.queue.wait();
  });
  pending_.resize(0);
}

void EventSum::accumulate(const Summand& summand, const backend::Batch& staged,
                          std::span<const double> parameters, Workspace& space, std::span<double> sums) {
  const std::size_t events = staged.capacity();
  summand.program->launch(space.queue, events, {{&staged, &space.outputs}, {&space.table}, parameters});
  if (fold_) {
    const std::array shape{static_cast<double>(space.outputs.stride()), static_cast<double>(events)};
    fold_->launch(space.queue, summand.places.size() * folded_rows, {{&*folded_}, {&space.outputs}, shape});
    folded_->download(space.queue, summand.places.size() * folded_rows);
  }
  for (std::size_t i = 0; i < summand.places.size(); ++i) {
    const double* column =
        fold_ ? &folded_->column(0)[i * folded_rows] : space.outputs.column(static_cast<int>(i)).data();
    sums[summand.places[i]] +=
        sum_over(fold_ ? folded_rows : events, [column](std::size_t k) { return column[k]; });
  }
}

Derivatives EventSum::at(std::span<const double> values, bool with_hessian) {
  if (pending_.size() > 0) stage_pending();
  if (with_hessian && !curvature_.program) curvature_ = compile_summand(true);
  const std::size_t size = count_ + 1 + (with_hessian ? count_ * count_ : 0);
  const std::size_t groups = std::min(most_groups, (staged_.size() + 3) / 4);
  std::vector<std::vector<double>> partial(groups);
  workspaces_.for_each(groups, [&](std::size_t group, Workspace& space) {
    std::vector<double> sums(size);
    std::vector<double> parameters(values.begin(), values.end());
    parameters.resize(2 * count_);
    for (std::size_t i = group * staged_.size() / groups; i < (group + 1) * staged_.size() / groups; ++i) {
      accumulate(slope_, *staged_[i], parameters, space, sums);
      for (const std::size_t row : with_hessian ? std::span(curvature_.places) : std::span<std::size_t>()) {
        parameters[count_ + row] = 1;
        accumulate(curvature_, *staged_[i], parameters, space,
                   std::span(sums).subspan(count_ + 1 + row * count_));
        parameters[count_ + row] = 0;
      }
    }
    partial[group] = std::move(sums);
  });
  std::vector<double> total(size);
  for (const std::vector<double>& sums : partial)
    std::ranges::transform(total, sums, total.begin(), std::plus{});
  sum_over_ranks(*ranks_, total);
  const auto value = total.begin() + static_cast<std::ptrdiff_t>(count_);
  return {*value, {total.begin(), value}, {value + 1, total.end()}};
}

}  // namespace ampforge::pwa
