#include "generator/proposal.hpp"

namespace ampforge::generator {

sampling::RandomStream Proposal::random(graph::Trace& trace, unsigned part) {
  return {to_integer(trace.parameter(seed_high)) << 32 | to_integer(trace.parameter(seed_low)),
          to_integer(trace.parameter(stream_number)) | std::uint64_t{part} << 30U,
          to_integer(trace.parameter(first_trial) + trace.input(0, 0))};
}

graph::Kernel Proposal::uniform(int dimensions) {
  graph::Trace trace;
  sampling::RandomStream stream = random(trace, 1);
  trace.output(1, weight, 1);
  for (int column = channel_choice; column < point + dimensions; ++column) trace.output(1, column, stream());
  return trace.kernel();
}

graph::Kernel Proposal::learned(const sampling::AdaptiveSampler& sampler, const sampling::Flow& flow) {
  enum Shape : std::uint8_t { drawing, writing };
  const std::unique_ptr<graph::Schedule> schedule = graph::tabled_schedule();
  const std::vector<graph::Bundle> drawn = schedule->add({{drawing}}, [&](graph::TaskInputs& inputs) {
    sampling::RandomStream stream = random(inputs.trace, 1);
    const graph::Real choice = stream();
    std::vector<graph::Values> values{
        {1}, {choice}, {sampler.channel(inputs.trace.table(sampler_table), choice)}, {stream()}};
    for (int dimension = 0; dimension < sampler.dimensions(); ++dimension) values.push_back({stream()});
    return values;
  });
  const sampling::Flow::Tasks moved =
      flow.add_to(*schedule, {drawn[2], {drawn.begin() + 4, drawn.end()}, drawn[0], drawn[3]}, flow_table);
  graph::Task last{{writing}, {moved.weight, drawn[1]}};
  last.arguments.insert(last.arguments.end(), moved.point.begin(), moved.point.end());
  last.arguments.insert(last.arguments.end(), moved.densities.begin(), moved.densities.end());
  schedule->add(last, [](graph::TaskInputs& inputs) {
    for (int column = 0; const graph::Values* value : inputs.arguments)
      inputs.trace.output(1, column++, value->at(0));
    return std::vector<graph::Values>{};
  });
  return schedule->finish();
}

}  // namespace ampforge::generator
