#include "generator/adaptation.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/error.hpp"
#include "device/threads.hpp"
#include "generator/integration.hpp"
#include "generator/learner.hpp"

namespace ampforge::generator {
namespace {

constexpr int fewest_passes = 7;
constexpr int most_passes = 24;
constexpr double most_empty_trials = 1 << 22;
/// About the most rows that a pass keeps.
constexpr double most_rows = 1 << 18;

/// One integrand's part in the adaptation.
struct Part {
  Learner learner;
  double share = 0;
  double typical_weight = 0;
  double mean_size = 0;
  bool wants_guide = false;
  double guide_training = 0;  ///< Operations so far.
  /// While it has a flow: the grids before it, and the work for an event that they gave.
  std::optional<sampling::AdaptiveSampler> plain_grids;
  double plain_work = 0;
};

/// What production would take with the present state.
struct Forecast {
  double integral = 0;
  double common_weight = 0;
  double trials = 0;
  double trial_cost = 0;

  [[nodiscard]] double cost() const { return trials * trial_cost; }
};

/// One run of training: of a guide, or of one coordinate of a flow.
struct Lesson {
  std::size_t integrand = 0;
  std::optional<int> dimension;
  int steps = 0;
};

class Adaptation {
 public:
  Adaptation(Integrands& integrands, Team& team, std::uint64_t events, FlowUse flow_use)
      : integrands_(integrands),
        team_(team),
        events_(static_cast<double>(events)),
        flow_use_(flow_use),
        on_gpu_(integrands.setup().target == backend::Target::cuda) {
    for (std::size_t index = 0; index < integrands.size(); ++index)
      parts_.push_back({Learner(integrands[index]), 1.0 / static_cast<double>(integrands.size())});
  }

  std::vector<double> run() {
    adapt_grids();
    if (start_flows()) adapt_flows();
    // The sieves rest on a test of the guides as they now are.
    if (is_untested_) pass();
    std::vector<double> shares;
    for (const Part& part : parts_) shares.push_back(part.share);
    return shares;
  }

 private:
  void adapt_grids() {
    for (;; pass_trials_ = std::min(1.5 * pass_trials_, most_trials())) {
      pass();
      if (forecast_.integral == 0) {
        if (pass_trials_ >= most_empty_trials) {
          throw ZeroCrossSection(
              "the cross section is zero: none of {:.0f} trials passed the cuts with a weight; check the "
              "cuts and the couplings",
              pass_trials_);
        }
        pass_trials_ *= 2.5;
        continue;
      }
      const double budget = 0.25 * forecast_.cost();
      if ((passes_ >= fewest_passes && grid_trials_ * forecast_.trial_cost > budget) ||
          passes_ >= most_passes)
        return;
      teach(guide_lessons());
      team_.report("adapting", std::min(grid_trials_ * forecast_.trial_cost / budget,
                                        static_cast<double>(passes_) / fewest_passes));
    }
  }

  void adapt_flows() {
    constexpr int most_rounds = 8;
    const double before = spent_;
    const double budget = 0.5 * forecast_.cost();
    // An outlier raises the forecast, and must not prolong the rounds.
    const double longest_pass = std::clamp(0.04 * forecast_.trials, least_flow_trials(), most_trials());
    for (int round = 0; round < most_rounds; ++round) {
      if (round >= 2 && spent_ - before > budget && flow_use_ != FlowUse::always) break;
      team_.report("learning",
                   std::max((spent_ - before) / budget, static_cast<double>(round) / most_rounds));
      pass_trials_ = std::clamp(0.04 * forecast_.trials, least_flow_trials(), longest_pass);
      pass();
      std::vector<Lesson> lessons = guide_lessons();
      add_flow_lessons(lessons);
      teach(lessons);
    }
    pass();
    if (drop_poor_flows()) pass();
  }

  [[nodiscard]] double most_trials() const { return 8192.0 * static_cast<double>(integrands_.chunk_size()); }
  [[nodiscard]] double least_flow_trials() const { return flow_use_ == FlowUse::always ? 1 << 17 : 1 << 15; }

  void pass() {
    ++passes_;
    std::vector<Survey::Request> requests;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      const Part& part = parts_[index];
      const double trials =
          500 + 100.0 * integrands_[index].sampling().grids.channels() + part.share * pass_trials_;
      spent_ += trials * integrands_[index].cost();
      grid_trials_ += trials;
      requests.push_back({{0, static_cast<std::size_t>(trials), first_adaptation_phase + passes_},
                          part.mean_size * std::max(0.5, pass_trials_ / most_rows),
                          part.plain_grids.has_value(),
                          part.wants_guide});
    }
    surveys_ = survey(integrands_, team_, requests);
    device::parallel_for(parts_.size(), [&](std::size_t index) { digest(index); });
    is_untested_ = false;
    share_trials();
    if (forecast_.integral > 0) choose_sieves();
  }

  void digest(std::size_t index) {
    const Survey& survey = surveys_[index];
    Part& part = parts_[index];
    sampling::AdaptiveSampler& grids = integrands_[index].sampling().grids;
    std::map<int, double> on_poles;
    double sum = 0;
    survey.for_each_row([&](std::span<const double> row) {
      const double size = std::abs(row[Survey::weight]) * row[Survey::copies];
      sum += size;
      if (row[Survey::singular_pole] > 0) on_poles[static_cast<int>(row[Survey::singular_pole]) - 1] += size;
      grids.record(row.subspan(Survey::cells), row[Survey::weight], row[Survey::copies]);
    });
    for (const auto& [pole, size] : on_poles) {
      if (passes_ >= 3 && size > 1e-3 * sum)
        integrands_.refuse_divergence(index, integrands_[index].channels().poles[pole]);
    }
    part.learner.absorb(survey);
    part.mean_size = sum / survey.trials;
    // A flow has learned what the grids leave, so they must stay as they are.
    part.typical_weight = grids.adapt(survey.trials, passes_ <= 4 ? 1 : 0.5, !part.plain_grids);
    integrands_[index].publish_grids();
  }

  void share_trials() {
    forecast_ = {};
    double typical_weight = 0;
    for (const Part& part : parts_) {
      forecast_.integral += part.mean_size;
      typical_weight += part.typical_weight;
    }
    if (forecast_.integral == 0) return;

    // A cheap integrand gets more than its share, which leaves the overweight allowance to the dear ones.
    double total = 0;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      Part& part = parts_[index];
      total += part.share = (part.typical_weight > 0 ? part.typical_weight : 1e-3 * typical_weight) *
                            std::pow(integrands_[index].cost(), -1.0 / sampling::AdaptiveSampler::moment);
    }
    double variance = 0;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      const Survey& survey = surveys_[index];
      parts_[index].share /= total;
      variance += (survey.sums.squares - survey.sums.weights * survey.sums.weights / survey.trials) /
                  survey.trials / parts_[index].share;
    }
    forecast_.common_weight = common_weight(typical_weight);
    // A short pass misses the tail, which reaches a few times the typical weight.
    const double for_events =
        events_ * std::max(forecast_.common_weight, 3 * typical_weight) / forecast_.integral;
    const double precision = wanted_precision(static_cast<std::uint64_t>(events_)) * forecast_.integral;
    forecast_.trials = std::max(for_events, variance / (precision * precision));
  }

  /// That which the last pass's trials would need, with the present shares, if it is above `least`.
  [[nodiscard]] double common_weight(double least) const {
    std::vector<std::pair<double, double>> high;  // Weights, and how often a trial has them.
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      const double share = parts_[index].share;
      surveys_[index].for_each_row([&](std::span<const double> row) {
        const double size = std::abs(row[Survey::weight]) / share;
        if (size > least) high.emplace_back(size, share * row[Survey::copies] / surveys_[index].trials);
      });
    }
    std::ranges::sort(high, std::greater{});
    double above = 0;
    double rate = 0;
    for (const auto& [size, frequency] : high) {
      if (above - size * rate > max_overweight_share * forecast_.integral) return size;
      above += size * frequency;
      rate += frequency;
    }
    return least;
  }

  void choose_sieves() {
    // Where the cross section's error needs more trials than the events do, fewer of them need survive.
    const double reachable = forecast_.integral * forecast_.trials / events_;
    const double weight =
        std::sqrt(forecast_.common_weight * std::min(reachable, 4 * forecast_.common_weight));
    device::parallel_for(parts_.size(), [&](std::size_t index) {
      integrands_[index].sampling().sieve =
          parts_[index].learner.best_sieve(surveys_[index], weight * parts_[index].share);
    });
    forecast_.trial_cost = 0;
    for (std::size_t index = 0; index < parts_.size(); ++index)
      forecast_.trial_cost += parts_[index].share * integrands_[index].cost();
  }

  /// Of one step of training a network with so many weights, in the device's operations.
  [[nodiscard]] double step_cost(double weights) const {
    const double price = on_gpu_ ? 40 : 1;  // The host trains.
    return price * 2 * sampling::Trainer::batch * weights;
  }
  /// Of a new kernel.
  [[nodiscard]] double compile_cost() const { return on_gpu_ ? 5e11 : 2e7; }
  [[nodiscard]] std::uint64_t seed() const {
    return static_cast<std::uint64_t>(integrands_.setup().settings.iseed) * Integrand::phases + passes_;
  }

  /// A guide gets a share of what the exact matrix element is expected to cost, which falls as it learns.
  std::vector<Lesson> guide_lessons() {
    constexpr int fewest_steps = 300;
    std::vector<Lesson> lessons;
    std::vector<std::size_t> starting;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      Part& part = parts_[index];
      Integrand& integrand = integrands_[index];
      const Costs& costs = integrand.costs();
      const double exact = integrand.sampling().sieve.survival * costs.matrix_element;
      const double stake = forecast_.trials * part.share * exact;
      const double step = step_cost(static_cast<double>(
          sampling::Network(Guide::widths(integrand.feature_count(), costs.matrix_element), 0)
              .weights.size()));
      if (!part.wants_guide) {
        // An interference changes sign, which a guide cannot follow.
        part.wants_guide = integrand.recursion().parts == 1 && exact > 2 * costs.guide &&
                           0.2 * stake > fewest_steps * step + 2 * compile_cost();
        if (part.wants_guide) starting.push_back(index);
        continue;
      }
      const double steps = std::min<double>(part.learner.most_guide_steps(),
                                            std::min(0.08 * stake, 0.4 * stake - part.guide_training) / step);
      if (steps < fewest_steps) continue;
      part.learner.prepare_guide(seed());
      lessons.push_back({index, std::nullopt, static_cast<int>(std::min(steps, 40'000.0))});
      part.guide_training += lessons.back().steps * step;
      spent_ += lessons.back().steps * step;
    }
    device::parallel_for(starting.size(),
                         [&](std::size_t i) { integrands_[starting[i]].compile_features(); });
    return lessons;
  }

  [[nodiscard]] sampling::Flow new_flow(std::size_t index) const {
    const sampling::AdaptiveSampler& grids = integrands_[index].sampling().grids;
    return {grids.channels(), grids.dimensions(), seed()};
  }

  /// Of a trial, that part which fewer trials for an event would save: a guide's survivors stay as many.
  [[nodiscard]] double saveable_cost(std::size_t index) const {
    const Integrand& integrand = integrands_[index];
    const Sieve& sieve = integrand.sampling().sieve;
    return integrand.costs().with(sieve.is_guided() ? Sieve{0, sieve.threshold} : sieve);
  }

  /// The steps that an integrand's flow can afford in a round.
  [[nodiscard]] double flow_steps(std::size_t index, const sampling::Flow& flow) const {
    const double stake = forecast_.trials * parts_[index].share * saveable_cost(index);
    const double steps = (0.08 * stake - compile_cost()) / step_cost(flow.products());
    return flow_use_ == FlowUse::always ? std::max(steps, 1500 * std::sqrt(parts_[index].share)) : steps;
  }

  [[nodiscard]] bool deserves_flow(std::size_t index) const {
    if (flow_use_ == FlowUse::never || integrands_[index].sampling().grids.dimensions() < 2 ||
        parts_[index].mean_size == 0)
      return false;
    if (flow_use_ == FlowUse::always) return true;
    // Flows have about halved the trials, and none gets the typical weight below 1.2 times the mean.
    const double gain = std::min(2.0, parts_[index].typical_weight / parts_[index].mean_size / 1.2);
    const sampling::Flow flow = new_flow(index);
    const double flow_cost = 0.7 * flow.products();
    constexpr double margin = 1.3;  // For its training.
    return flow_steps(index, flow) > 1000 &&
           gain * saveable_cost(index) > margin * (saveable_cost(index) + flow_cost);
  }

  bool start_flows() {
    bool any = false;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      if (!deserves_flow(index)) continue;
      parts_[index].plain_grids = integrands_[index].sampling().grids;
      parts_[index].plain_work = parts_[index].typical_weight * saveable_cost(index);
      integrands_[index].sampling().flow = new_flow(index);
      integrands_[index].publish_flow();
      any = true;
    }
    return any;
  }

  void add_flow_lessons(std::vector<Lesson>& lessons) {
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      const sampling::Flow& flow = integrands_[index].sampling().flow;
      if (flow.coordinates.empty()) continue;
      const double steps = std::min<double>(parts_[index].learner.most_flow_steps(), flow_steps(index, flow));
      for (int dimension = 0; steps >= 50 && dimension < std::ssize(flow.coordinates); ++dimension)
        lessons.push_back({index, dimension, static_cast<int>(steps)});
      spent_ += std::max(steps, 0.0) * step_cost(flow.products());
    }
  }

  bool drop_poor_flows() {
    bool any = false;
    for (std::size_t index = 0; index < parts_.size(); ++index) {
      Part& part = parts_[index];
      if (!part.plain_grids || flow_use_ == FlowUse::always ||
          part.typical_weight * saveable_cost(index) < part.plain_work)
        continue;
      integrands_[index].sampling().grids = *std::exchange(part.plain_grids, std::nullopt);
      integrands_[index].sampling().flow = {};
      integrands_[index].publish_flow();
      any = true;
    }
    return any;
  }

  void teach(const std::vector<Lesson>& lessons) {
    if (lessons.empty()) return;
    const std::vector<Numbers> results = team_.share(
        lessons.size(),
        [&](std::size_t i) {
          const auto& [index, dimension, steps] = lessons[i];
          const Learner& learner = parts_[index].learner;
          return dimension ? learner.trained_flow(*dimension, steps, seed())
                           : learner.trained_guide(steps, seed());
        },
        Team::Audience::all);
    for (std::size_t i = 0; i < lessons.size(); ++i) {
      Learner& learner = parts_[lessons[i].integrand].learner;
      lessons[i].dimension ? learner.take_flow(*lessons[i].dimension, results[i])
                           : learner.take_guide(results[i]);
    }
    device::parallel_for(lessons.size(), [&](std::size_t i) {
      if (!lessons[i].dimension) integrands_[lessons[i].integrand].publish_guide();
    });
    device::parallel_for(lessons.size(), [&](std::size_t i) {
      if (lessons[i].dimension == 0) integrands_[lessons[i].integrand].publish_flow();
    });
    choose_sieves();
    is_untested_ = true;
  }

  Integrands& integrands_;
  Team& team_;
  double events_;
  FlowUse flow_use_;
  bool on_gpu_;
  std::vector<Part> parts_;
  std::vector<Survey> surveys_;  ///< Of the last pass.
  Forecast forecast_;
  int passes_ = 0;
  double pass_trials_ = 4000;
  double grid_trials_ = 0;
  double spent_ = 0;  ///< Operations.
  bool is_untested_ = false;
};

}  // namespace

std::vector<double> adapt(Integrands& integrands, Team& team, std::uint64_t events, FlowUse flow_use) {
  return Adaptation(integrands, team, events, flow_use).run();
}

}  // namespace ampforge::generator
