#include "interop/evaluator.hpp"

#include <algorithm>
#include <numeric>

#include "amplitude/correlations.hpp"
#include "core/error.hpp"
#include "generator/compiled_matrix_element.hpp"
#include "generator/flat_point.hpp"
#include "process/named_subprocess.hpp"
#include "sampling/random.hpp"

namespace ampforge::interop {

using amplitude::Columns;

Evaluator::Evaluator(std::shared_ptr<const model::Model> model, const Request& request)
    : model_(std::move(model)),
      options_(request.options),
      target_(backend::choose_target(request.device, INFINITY)),
      chosen_(choose(*model_, request)),
      matrix_element_(*model_, std::move(chosen_.recursion)),
      runner_(*model_, matrix_element_, {target_, request.threads, request.checks, chosen_.places}) {}

Evaluator::Chosen Evaluator::choose(const model::Model& model, const Request& request) {
  const std::vector<process::Definition> definitions = process::parse_processes(model, request.process);
  Chosen chosen;
  for (const process::Definition& definition : definitions)
    std::ranges::copy(definition.warnings, std::back_inserter(chosen.warnings));
  if (request.subprocess.empty()) {
    if (definitions.size() > 1)
      throw InputError("'{}' is several processes; name one subprocess", request.process);
    chosen.recursion = single_subprocess(model, definitions[0]);
    chosen.places.resize(chosen.recursion.legs.size());
    std::iota(chosen.places.begin(), chosen.places.end(), 0);
    return chosen;
  }
  const std::vector<process::Group> groups = group_subprocesses(model, definitions);
  const process::NamedSubprocess named = find_subprocess(model, groups, request.subprocess);
  if (named.terms.size() > 1) {
    throw InputError("'{}' occurs {} times in '{}'; make a matrix element for each, and add them",
                     request.subprocess, named.terms.size(), request.process);
  }
  for (const process::Group& group : groups) {
    if (&group.recursion != named.terms[0].recursion) continue;
    for (const process::Subprocess& member : group.members) {
      const auto is_named = [&](int particle, int place) { return named.legs[place].particle == particle; };
      if (std::ranges::equal(member.particles, named.terms[0].places, is_named))
        chosen.recursion = build_recursion(model, member.recipe);
    }
  }
  chosen.places = named.terms[0].places;
  return chosen;
}

const Pass& Evaluator::pass(Kind kind, bool along_z) const {
  const std::size_t index = 2 * kind + (along_z && kind != correlated ? 1 : 0);
  if (!is_compiled_[index]) {
    const std::lock_guard lock(mutex_);
    if (!passes_[index])
      passes_[index] = kind == correlated ? correlation_pass() : value_pass(kind == selecting, along_z);
    is_compiled_[index] = true;
  }
  return *passes_[index];
}

Pass Evaluator::value_pass(bool selects, bool along_z) const {
  amplitude::Options options = options_;
  options.selects = selects;
  options.beams_along_z = along_z;
  const auto compiled = std::make_shared<const generator::CompiledMatrixElement>(
      matrix_element_, options, target_,
      generator::KeptTuning(*model_, matrix_element_, options, target_).read());
  Pass pass{[compiled](auto&&... arguments) { compiled->launch(arguments...); }, Columns::outputs};
  pass.fields.push_back(Field::of_columns(target_, {Columns::value}));
  if (!selects) return pass;

  const std::size_t legs = chosen_.places.size();
  const amplitude::MatrixElementKernel& source = compiled->source();
  std::vector<int> helicities(legs * source.helicities.size());
  for (std::size_t i = 0; i < helicities.size(); ++i)
    helicities[i - i % legs + chosen_.places[i % legs]] = source.helicities[i / legs][i % legs];
  std::vector<int> tags(2 * legs * source.flows.size());
  for (std::size_t i = 0; i < legs * source.flows.size(); ++i) {
    std::ranges::transform(source.flows[i / legs][i % legs],
                           &tags[2 * (i - i % legs + chosen_.places[i % legs])],
                           [](int tag) { return tag == 0 ? 0 : tag + (tag > 0 ? 500 : -500); });
  }
  pass.fields.push_back(
      Field::of_table(target_, Columns::helicity, static_cast<int>(legs), std::move(helicities)));
  pass.fields.push_back(Field::of_table(target_, Columns::flow, static_cast<int>(2 * legs), std::move(tags)));
  return pass;
}

Pass Evaluator::correlation_pass() const {
  amplitude::CorrelationKernel source =
      correlation_kernel(*model_, matrix_element_.recursion(), options_.t_channel_widths,
                         target_ == backend::Target::cuda ? amplitude::Device::gpu : amplitude::Device::cpu);
  Pass pass{[program = backend::compile(source.kernel, target_), parameters = std::move(source.parameters)](
                backend::Queue& queue, std::size_t events, const backend::Batch& points,
                const backend::Batch& results) {
              program->launch(queue, events, {{&points, &results}, {}, parameters});
            },
            source.outputs};
  const std::vector<int>& places = chosen_.places;
  const std::size_t legs = places.size();
  std::vector<int> colours(legs * legs);
  for (std::size_t i = 0; i < colours.size(); ++i)
    colours[places[i / legs] * legs + places[i % legs]] = source.colour_columns[i];
  std::vector<int> spins(legs * 16);
  for (std::size_t i = 0; i < spins.size(); ++i)
    spins[std::size_t{16} * places[i / 16] + i % 16] = source.spin_columns[i];
  pass.fields.push_back(Field::of_columns(target_, {Columns::value}));
  pass.fields.push_back(Field::of_columns(target_, std::move(colours)));
  pass.fields.push_back(Field::of_columns(target_, std::move(spins)));
  return pass;
}

void Evaluator::evaluate(const ampforge_batch& batch, const std::function<void()>& poll) const {
  if (batch.events == 0) return;
  if (batch.momenta == nullptr) throw InputError("the momenta are missing");
  if ((batch.helicities == nullptr) != (batch.helicity_random == nullptr))
    throw InputError("helicities and helicity_random come together");
  if ((batch.colours == nullptr) != (batch.colour_random == nullptr))
    throw InputError("colours and colour_random come together");
  const bool selects = batch.helicities != nullptr || batch.colours != nullptr;
  const bool correlates = batch.colour_correlations != nullptr || batch.spin_correlations != nullptr;
  if (!selects && !correlates && batch.values == nullptr)
    throw InputError("there is no array for any result");

  const Columns columns = matrix_element_.columns();
  const std::array inputs{
      Input{"alpha_s", columns.alpha_s(), batch.alpha_s, model_->alpha_s},
      Input{"scale", columns.scale(), batch.scale},
      Input{"helicity_random", columns.helicity_choice(), batch.helicity_random, 0.5, 0, 1},
      Input{"colour_random", columns.flow_choice(), batch.colour_random, 0.5, 0, 1}};
  const auto run = [&](Kind kind, const std::array<void*, 3>& outputs) {
    runner_.run({batch.events, batch.momenta, batch.layout,
                 std::span(inputs).first(kind == selecting ? 4 : 2), outputs,
                 [this, kind](bool along_z) -> const Pass& { return pass(kind, along_z); }, batch.stream,
                 poll});
  };
  if (selects) run(selecting, {batch.values, batch.helicities, batch.colours});
  if (correlates) run(correlated, {batch.values, batch.colour_correlations, batch.spin_correlations});
  if (!selects && !correlates) run(plain, {batch.values});
}

void Evaluator::random_momenta(std::size_t events, double energy, std::uint32_t seed, double* momenta,
                               double* weights) const {
  graph::Trace trace;
  sampling::RandomStream random(seed, 0, to_integer(trace.parameter(0)) + trace.event_index());
  std::vector<graph::Real> uniform(4 * (legs().size() - incoming()));
  for (graph::Real& number : uniform) number = random();
  const kinematics::PhaseSpacePoint point = generator::flat_point(*model_, legs(), energy, uniform);
  int width = 0;
  for (const kinematics::FourVector& p : point.momenta) {
    for (const graph::Real& component : {p.e, p.x, p.y, p.z}) trace.output(0, width++, component);
  }
  trace.output(0, width, point.weight);

  const backend::Target cpu = backend::best_cpu_target();
  const auto program = backend::compile(trace.kernel(), cpu);
  backend::Queue queue(cpu);
  const backend::Batch batch(cpu, width + 1, 256);
  for (std::size_t first = 0; first < events; first += batch.capacity()) {
    const std::size_t count = std::min(batch.capacity(), events - first);
    program->launch(queue, count, {{&batch}, {}, std::array{static_cast<double>(first)}});
    for (std::size_t event = 0; event < count; ++event) {
      for (int column = 0; column < width; ++column)
        *momenta++ = batch.data()[column * batch.stride() + event];
    }
    if (weights != nullptr) std::copy_n(batch.data() + width * batch.stride(), count, weights + first);
  }
}

}  // namespace ampforge::interop
