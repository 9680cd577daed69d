#include "pwa/generate/generator.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "pwa/event_kernel.hpp"
#include "pwa/generate/proposal.hpp"
#include "sampling/unweighter.hpp"

namespace ampforge::pwa {
namespace {

using backend::Target;
using sampling::Candidate;

constexpr std::size_t block_events = 16384;
constexpr int adaptation_rounds = 6;
/// A model that gives no weight in this many trials is taken to give none at all.
constexpr std::uint64_t most_empty_trials = 20'000'000;
/// Only a singular intensity keeps a smaller share of its trials.
constexpr double least_efficiency = 1e-5;

// The outputs of the kernel that weighs trials.
constexpr int level_column = 0;
constexpr int weight_column = 1;
constexpr int first_cell_column = 2;

/// A trial is known by its number. One kernel weighs many; another makes the few that are kept again.
class Generator {
 public:
  Generator(const Model& model, const Reaction& reaction, const Production& production,
            const Generation& generation)
      : model_(model),
        reaction_(reaction),
        generation_(generation),
        proposal_(production,
                  generation.is_flat ? std::vector<std::vector<Resonance>>{} : model.resonances(reaction)),
        queue_(generation.target),
        table_(queue_, proposal_.table()),
        grids_(queue_, proposal_.sampler().table()),
        launch_(generation.target == Target::cuda ? 1U << 20U : 2048),
        weighing_(generation.target, 0, first_cell_column + proposal_.sampler().cell_columns(), launch_,
                  model.table()),
        making_(generation.target, 1, 4 * reaction.particles.size(), making_launch(), model.table()) {
    graph::Trace weigher;
    sampling::RandomStream random = stream(weigher, to_integer(weigher.parameter(2)) + weigher.event_index());
    const Proposal::Trial trial = proposal_.draw(weigher.table(1), weigher.table(2), random);
    Point point = model.traced_point(weigher, 0);
    point.momenta = trial.momenta;
    const Real intensity =
        generation.is_flat ? 1 : model.intensity(reaction, in_precision(point, generation.precision));
    const Real weight = select(trial.weight > 0, trial.weight * intensity, 0);
    weigher.output(0, level_column, weight / random());
    weigher.output(0, weight_column, weight);
    for (std::size_t i = 0; i < trial.cells.size(); ++i)
      weigher.output(0, first_cell_column + static_cast<int>(i), trial.cells[i]);
    weigh_ = backend::compile(weigher.kernel(), generation.target);

    graph::Trace maker;
    random = stream(maker, to_integer(maker.input(1, 0)));
    int column = 0;
    for (const FourVector& p : proposal_.draw(maker.table(1), maker.table(2), random).momenta) {
      for (const Real& part : {p.e, p.x, p.y, p.z}) maker.output(0, column++, part);
    }
    make_ = backend::compile(maker.kernel(), generation.target);
  }

  /// Returns the mean of the weights that are not zero.
  double adapt() {
    sampling::AdaptiveSampler& sampler = proposal_.sampler();
    const std::uint64_t wanted = std::clamp<std::uint64_t>(generation_.events / 2, 1U << 14U, 1U << 18U);
    double mean = 0;
    for (int round = 0; round < adaptation_rounds; ++round) {
      const std::uint64_t start = next_trial_;
      double sum = 0;
      double hits = 0;
      while (hits == 0 || (hits < 1000 && next_trial_ - start < most_empty_trials)) {
        if (next_trial_ - start >= most_empty_trials) {
          throw InputError(
              "{}: the intensity of {} is zero in {} trials; check the initialize lines and the ranges of "
              "mass and t",
              model_.configuration().file, reaction_.name, next_trial_ - start);
        }
        for (const Launch& launch : weigh(wanted, 0, true)) {
          for (std::size_t i = 0; i < launch.candidates.size(); ++i) {
            const std::size_t width = sampler.cell_columns();
            sampler.record(std::span(launch.cells).subspan(i * width, width), launch.candidates[i].weight);
          }
          sum += launch.sum_of_weights;
          hits += static_cast<double>(launch.candidates.size());
        }
        generation_.progress(0);
      }
      mean = sum / hits;
      // The last round only measures, so that the mean belongs to the final grids.
      if (round + 1 == adaptation_rounds) break;
      sampler.adapt(static_cast<double>(next_trial_ - start));
      grids_ = backend::Batch(queue_, sampler.table());
    }
    return mean;
  }

  void deliver_weighted(double mean, const EventUser& use) {
    std::vector<Candidate> block;
    for (std::uint64_t left = generation_.events; left > 0;) {
      for (const Launch& launch :
           weigh(std::min<std::uint64_t>(left, 4 * launch_ + block_events), 0, false)) {
        for (const Candidate& candidate :
             std::span(launch.candidates).first(std::min(left, launch.candidates.size()))) {
          block.push_back({candidate.trial, 0, candidate.weight / mean});
          if (--left > 0 && block.size() < block_events) continue;
          use(make(block));
          block.clear();
        }
      }
      generation_.progress(1 - static_cast<double>(left) / static_cast<double>(generation_.events));
    }
  }

  /// The common weight is settled last, above every weight of the sample, so no event is overweight.
  void deliver_unweighted(const EventUser& use) {
    sampling::Unweighter unweighter(generation_.events, 0);
    const std::uint64_t start = next_trial_;
    std::optional<sampling::Unweighter::Sample> sample;
    Candidate heaviest;
    for (double trials = 0; !sample;) {
      const double longest = 256.0 * static_cast<double>(std::min<std::size_t>(launch_, 1U << 16U));
      for (const Launch& launch : weigh(static_cast<std::uint64_t>(std::clamp(trials, 16384.0, longest)),
                                        unweighter.floor(), false)) {
        unweighter.add(launch.candidates, launch.sum_of_weights);
        for (const Candidate& candidate : launch.candidates) {
          if (candidate.weight > heaviest.weight) heaviest = candidate;
        }
      }
      const double effort = unweighter.effort_needed();
      if (heaviest.weight > 0 && effort * static_cast<double>(next_trial_ - start) * least_efficiency >
                                     static_cast<double>(generation_.events)) {
        refuse_singularity(heaviest);
      }
      if (effort <= 1) sample = unweighter.sample();
      trials = static_cast<double>(next_trial_ - start) * (effort > 1 ? std::min(effort - 0.999, 4.0) : 0.03);
      generation_.progress(std::min(1.0, 1 / effort));
    }
    unweighter.deliver(*sample, block_events, [&](std::span<const Candidate> block) {
      use(make(block));
      generation_.progress(1);
    });
  }

  [[nodiscard]] std::uint64_t trials() const { return next_trial_; }

 private:
  struct Launch {
    std::vector<Candidate> candidates;
    std::vector<double> cells;
    double sum_of_weights = 0;
    std::optional<std::uint64_t> failure;
  };

  [[nodiscard]] std::size_t making_launch() const {
    return std::min(block_events, events_per_launch(generation_.target));
  }

  static sampling::RandomStream stream(graph::Trace& trace, const graph::Integer& trial) {
    return {to_integer(trace.parameter(0)) << 32 | to_integer(trace.parameter(1)), 0, trial};
  }

  [[nodiscard]] std::array<double, 3> parameters(std::uint64_t first_trial) const {
    return {static_cast<double>(generation_.seed >> 32U), static_cast<double>(generation_.seed & UINT32_MAX),
            static_cast<double>(first_trial)};
  }

  /// Runs the next trials, and keeps those whose level is above `floor`.
  std::vector<Launch> weigh(std::uint64_t trials, double floor, bool with_cells) {
    std::vector<Launch> launches((trials + launch_ - 1) / launch_);
    weighing_.for_each(launches.size(), [&](std::size_t index, Workspace& space) {
      const std::uint64_t first = next_trial_ + index * launch_;
      const std::size_t count = std::min<std::uint64_t>(launch_, trials - index * launch_);
      weigh_->launch(space.queue, count,
                     {{&space.outputs}, {&space.table, &table_, &grids_}, parameters(first)});
      space.outputs.download(space.queue, count, 0, with_cells ? -1 : first_cell_column);
      const std::span<const double> levels = space.outputs.column(level_column);
      const std::span<const double> weights = space.outputs.column(weight_column);
      Launch launch;
      for (std::size_t i = 0; i < count; ++i) {
        launch.sum_of_weights += weights[i];
        if (levels[i] <= floor) continue;
        if (!std::isfinite(weights[i]) && !launch.failure) launch.failure = first + i;
        launch.candidates.push_back({first + i, 0, weights[i], levels[i]});
        for (int cell = first_cell_column; with_cells && cell < space.outputs.columns(); ++cell) {
          launch.cells.push_back(space.outputs.column(cell)[i]);
        }
      }
      launches[index] = std::move(launch);
    });
    next_trial_ += trials;
    for (const Launch& launch : launches) {
      if (launch.failure) explain_failure(model_, reaction_, make(std::array{Candidate{*launch.failure}}), 0);
    }
    return launches;
  }

  [[noreturn]] void refuse_singularity(const Candidate& heaviest) {
    const std::vector<FourVector> momenta = make(std::array{heaviest}).momenta(0);
    throw InputError(
        "{}: the intensity of {} is singular, or has an undeclared peak, where the mesons' mass is {:.4f} "
        "GeV: under {} of the "
        "trials would be kept. Narrow the masses with -l and -u, or give each resonance its line shape",
        model_.configuration().file, reaction_.name,
        mass(std::accumulate(momenta.begin() + 2, momenta.end(), FourVector{})).literal(), least_efficiency);
  }

  Events make(std::span<const Candidate> kept) {
    Events events(reaction_.particles.size(), kept.size());
    events.source = "while generating";
    const std::size_t step = making_launch();
    making_.for_each((kept.size() + step - 1) / step, [&](std::size_t index, Workspace& space) {
      const std::size_t first = index * step;
      const std::size_t count = std::min(step, kept.size() - first);
      for (std::size_t i = 0; i < count; ++i) {
        space.inputs.column(0)[i] = static_cast<double>(kept[first + i].trial);
        events.columns.back()[first + i] = kept[first + i].weight;
      }
      space.inputs.upload(space.queue, count);
      make_->launch(space.queue, count,
                    {{&space.outputs, &space.inputs}, {&space.table, &table_, &grids_}, parameters(0)});
      space.outputs.download(space.queue, count);
      for (int column = 0; column < space.outputs.columns(); ++column) {
        std::copy_n(space.outputs.column(column).begin(), count, &events.columns[column][first]);
      }
    });
    return events;
  }

  const Model& model_;
  const Reaction& reaction_;
  const Generation& generation_;
  Proposal proposal_;
  backend::Queue queue_;
  backend::Batch table_, grids_;
  std::size_t launch_;
  Workspaces weighing_, making_;
  std::shared_ptr<const backend::Program> weigh_, make_;
  std::uint64_t next_trial_ = 0;
};

}  // namespace

Target choose_target(std::string_view device, const Reaction& reaction, const Generation& generation) {
  // Some tens of trials for each event, and some hundred operations for each amplitude and ordering.
  double terms = 0;
  for (const Amplitude& amplitude : reaction.amplitudes)
    terms += static_cast<double>(amplitude.orderings.size());
  const double per_event = generation.is_flat || generation.is_weighted ? 0 : 30 * 100 * terms;
  return backend::choose_target(device, per_event * static_cast<double>(generation.events));
}

GenerationSummary generate(const Model& model, const Reaction& reaction, const Production& production,
                           const Generation& generation, const EventUser& use) {
  const auto start = std::chrono::steady_clock::now();
  Generator generator(model, reaction, production, generation);
  const double mean = generator.adapt();
  const std::chrono::duration<double> setup = std::chrono::steady_clock::now() - start;
  const std::uint64_t adaptation_trials = generator.trials();
  if (generation.is_weighted) {
    generator.deliver_weighted(mean, use);
  } else {
    generator.deliver_unweighted(use);
  }
  return {generator.trials() - adaptation_trials, setup.count()};
}

}  // namespace ampforge::pwa
