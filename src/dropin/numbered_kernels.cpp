#include "dropin/numbered_kernels.hpp"

#include <algorithm>

#include "amplitude/selection.hpp"

namespace ampforge::dropin {
namespace {

using amplitude::Columns;
using graph::Real;
using graph::Values;

/// The columns that the draws add to the matrix element's.
struct DrawColumns : Columns {
  [[nodiscard]] int channel_choice() const { return inputs(); }
  [[nodiscard]] int given_channel() const { return inputs() + 1; }
  [[nodiscard]] int flow_channel() const { return inputs() + 2; }
  [[nodiscard]] int all_inputs() const { return inputs() + 3; }

  static constexpr int share = outputs;
  static constexpr int shares_batch = diagram_weights_batch + 1;
};

/// A row for each channel. A flow that is not allowed is drawn only if no allowed one has any weight.
std::vector<double> allowed_flow_table(const Numbering& numbering) {
  const std::size_t width = numbering.flows.size();
  std::vector<double> table(std::max<std::size_t>(1, numbering.channels.size()) * width, 1e-100);
  for (std::size_t channel = 0; channel < numbering.channels.size(); ++channel) {
    for (const int flow : numbering.channels[channel].flows) table.at(channel * width + flow) = 1;
  }
  return table;
}

graph::Kernel draw_kernel(const DrawColumns& columns, const Numbering& numbering, const Matching& matching) {
  graph::Trace trace;
  // At exactly 0, a first choice without weight would be drawn.
  const auto draw = [&](const Values& weights, int column) {
    return amplitude::Draw(weights, clamp(trace.input(0, column), 1e-16, 1));
  };
  const auto renumbered = [&](int batch, const std::vector<int>& numbers, std::size_t size) {
    Values weights(size);
    for (int own = 0; own < std::ssize(numbers); ++own) {
      if (numbers[own] >= 0) weights[numbers[own]] += trace.input(batch, own);
    }
    return weights;
  };

  const Values helicities =
      renumbered(Columns::helicity_weights_batch, matching.helicities, numbering.helicities.size());
  trace.output(1, Columns::helicity, draw(helicities, columns.helicity_choice()).index);

  // Not quite zero, so that the shares add up to 1 whatever the diagrams give.
  Values channels(numbering.channels.size(), 1e-290);
  for (int diagram = 0; const std::vector<int>& alike : matching.channels) {
    const Real weight = trace.input(Columns::diagram_weights_batch, diagram++);
    for (const int channel : alike) channels[channel] += weight / static_cast<double>(alike.size());
  }
  const amplitude::Draw drawn = draw(channels, columns.channel_choice());
  const auto given_or = [&](int column, const Real& other) {
    return select(trace.input(0, column) < 0, other, trace.input(0, column));
  };
  const Real channel = given_or(columns.given_channel(), drawn.index);
  Real share = 1;
  for (int i = 0; i < std::ssize(channels); ++i) {
    const Real own = channels[i] * (1 / drawn.total);
    trace.output(DrawColumns::shares_batch, i, own);
    share = select(equal(channel, i), own, share);
  }
  trace.output(1, Columns::diagram, channel);
  trace.output(1, DrawColumns::share, share);

  Values flows = renumbered(Columns::flow_weights_batch, matching.flows, numbering.flows.size());
  const graph::Table::Row allowed =
      trace.table(0).row(given_or(columns.flow_channel(), channel),
                         std::max(1.0, static_cast<double>(channels.size())), static_cast<int>(flows.size()));
  for (int flow = 0; Real & weight : flows) weight *= allowed[flow++];
  trace.output(1, Columns::flow, draw(flows, columns.flow_choice()).index);
  return trace.kernel();
}

backend::Batch chunk_of(const backend::Queue& queue, std::size_t columns) {
  // On a CPU, the weights of a thousand diagrams then stay in the cache.
  return {queue.target(), std::max(1, static_cast<int>(columns)),
          queue.target() == backend::Target::cuda ? 16'384U : 64U};
}

}  // namespace

NumberedKernels::NumberedKernels(const interop::Evaluator& subprocess, const Description& description)
    : NumberedKernels(subprocess, description.numbering,
                      weight_kernel(subprocess, description.t_channel_widths)) {}

NumberedKernels::NumberedKernels(const interop::Evaluator& subprocess, const Numbering& numbering,
                                 const amplitude::MatrixElementKernel& kernel)
    : places_(subprocess.places()),
      parameters_(kernel.parameters),
      queue_(subprocess.target()),
      weights_program_(backend::compile(kernel.kernel, queue_.target())),
      draw_program_(backend::compile(
          draw_kernel({subprocess.matrix_element().columns()}, numbering, {subprocess, kernel, numbering}),
          queue_.target())),
      points_(chunk_of(queue_, DrawColumns{subprocess.matrix_element().columns()}.all_inputs())),
      values_(chunk_of(queue_, DrawColumns::share + 1)),
      helicity_weights_(chunk_of(queue_, kernel.helicities.size())),
      flow_weights_(chunk_of(queue_, kernel.flows.size())),
      diagram_weights_(chunk_of(queue_, kernel.diagrams.size())),
      shares_(chunk_of(queue_, numbering.channels.size())),
      allowed_flows_(queue_, allowed_flow_table(numbering)) {}

std::span<const NumberedKernels::Result> NumberedKernels::run(const Momenta& momenta,
                                                              std::span<const Request> requests) {
  const std::size_t count = requests.size();
  const DrawColumns columns{{static_cast<int>(places_.size())}};
  for (int column = 0; column < 4 * columns.legs; ++column) {
    const double* from = momenta.first + places_[column / 4] * momenta.leg + column % 4 * momenta.component;
    const std::span to = points_.column(column);
    for (std::size_t event = 0; event < count; ++event) to[event] = from[event * momenta.event];
  }
  const auto fill = [&](int column, auto field) {
    std::ranges::transform(requests, points_.column(column).begin(), field);
  };
  fill(columns.alpha_s(), &Request::alpha_s);
  fill(columns.helicity_choice(), &Request::helicity_random);
  fill(columns.flow_choice(), &Request::flow_random);
  fill(columns.channel_choice(), &Request::channel_random);
  fill(columns.given_channel(), &Request::channel);
  fill(columns.flow_channel(), &Request::flow_channel);

  const backend::Arguments arguments{
      {&points_, &values_, &helicity_weights_, &flow_weights_, &diagram_weights_, &shares_},
      {&allowed_flows_},
      parameters_};
  points_.upload(queue_, count);
  weights_program_->launch(queue_, count, arguments);
  draw_program_->launch(queue_, count, arguments);
  values_.download(queue_, count);

  results_.resize(count);
  const auto take = [&]<class Number>(int column, Number Result::*field) {
    const std::span from = values_.column(column);
    for (std::size_t event = 0; event < count; ++event)
      results_[event].*field = static_cast<Number>(from[event]);
  };
  take(Columns::value, &Result::value);
  take(DrawColumns::share, &Result::share);
  take(Columns::helicity, &Result::helicity);
  take(Columns::flow, &Result::flow);
  take(Columns::diagram, &Result::channel);
  return results_;
}

std::vector<std::span<const double>> NumberedKernels::all_shares() {
  shares_.download(queue_, results_.size());
  std::vector<std::span<const double>> shares(shares_.columns());
  for (int channel = 0; channel < shares_.columns(); ++channel)
    shares[channel] = shares_.column(channel).first(results_.size());
  return shares;
}

}  // namespace ampforge::dropin
