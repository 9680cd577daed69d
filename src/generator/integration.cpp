#include "generator/integration.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <random>

#include "core/error.hpp"
#include "generator/weighing.hpp"

namespace ampforge::generator {
namespace {

constexpr double fewest_trials = 1 << 16;
constexpr std::size_t least_per_integrand = 32;

/// A round is asked for with its size, the unweighter's floor, and the first trial of each integrand.
enum Order : std::uint8_t { round_size, round_floor, first_trials };
/// Its result has these for each integrand, and then the four numbers of each candidate.
enum Sum : std::uint8_t { of_weights, of_sizes, of_squares, of_survivors, sums_each };

std::size_t trials_of(double share, double size) {
  return least_per_integrand + static_cast<std::size_t>(share * size);
}

/// The sums, and then the candidates. Weights are multiplied by `factor`.
Numbers sum_chunk(Integrands& integrands, const Integrands::Chunk& chunk, double factor, double floor) {
  Numbers result(sums_each);
  const WeightSums sums = weigh(integrands, chunk, [&](Workspace& workspace, std::span<const Survivor> lot) {
    const std::span<const double> weights = workspace.weights.column(Workspace::weight);
    const std::span<const double> levels = workspace.weights.column(Workspace::level);
    result[of_survivors] += static_cast<double>(lot.size());
    for (std::size_t i = 0; i < lot.size(); ++i) {
      if (levels[i] * factor <= floor * lot[i].chance) continue;
      const double scale = factor / lot[i].chance;
      result.insert(result.end(), {static_cast<double>(lot[i].trial), static_cast<double>(chunk.integrand),
                                   weights[i] * scale, levels[i] * scale});
    }
  });
  result[of_weights] = factor * sums.weights;
  result[of_sizes] = factor * sums.sizes;
  result[of_squares] = factor * factor * sums.squares;
  return result;
}

/// Collective.
Numbers run_round(Integrands& integrands, Team& team, const Integration& task, const Numbers& order) {
  std::vector<Integrand::Trials> trials;
  for (const double share : task.shares) {
    trials.push_back({static_cast<std::uint64_t>(order[first_trials + trials.size()]),
                      trials_of(share, order[round_size]), task.phase});
  }
  const std::vector<Integrands::Chunk> chunks = integrands.trial_chunks(trials);
  const std::vector<Numbers> results = team.share(
      chunks.size(),
      [&](std::size_t i) {
        const double factor = order[round_size] / static_cast<double>(trials[chunks[i].integrand].count);
        return sum_chunk(integrands, chunks[i], factor, order[round_floor]);
      },
      Team::Audience::leader);
  Numbers round(sums_each * trials.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    for (std::size_t sum = 0; sum < sums_each; ++sum)
      round[sums_each * chunks[i].integrand + sum] += results[i][sum];
    round.insert(round.end(), results[i].begin() + sums_each, results[i].end());
  }
  return round;
}

/// The leader's part: it plans the rounds, and adds them up.
class Rounds {
 public:
  Rounds(Integrands& integrands, Team& team, const Integration& task)
      : integrands_(integrands),
        team_(team),
        task_(task),
        events_(integrands.setup().settings.nevents),
        order_(first_trials + integrands.size()),
        shuffler_(integrands.setup().settings.iseed),
        own_{.values = Numbers(integrands.size()), .variances = Numbers(integrands.size())} {
    for (std::size_t index = 0; index < integrands.size(); ++index)
      trial_cost_ += task.shares[index] * integrands[index].cost();
  }

  Integral run() {
    // Where trials are cheap, even a small sample gets a precise cross section.
    constexpr double always_affordable = 4e9;  // Operations: about 0.2 s of one core.
    constexpr double most_trials_per_event = 1e8;
    for (double size = fewest_trials;;) {
      const std::size_t candidates = add(next_round(size), size);
      const Tally all = combined();
      integral_.history.push_back({integral_.trials, all.value(), all.error()});
      const double precise_size =
          std::max(all.size * std::pow(all.error() * all.size / all.absolute / wanted_precision(events_), 2),
                   std::min(always_affordable / trial_cost_, 8 * fewest_trials));
      const double for_precision = 1 + (precise_size - all.size) / own_.size;
      if (own_.absolute > 0 && for_precision <= 1 && has_sample()) return finished(all);

      const double for_events = task_.unweighter != nullptr ? task_.unweighter->effort_needed() : 0;
      const double effort = own_.absolute > 0 ? std::max(for_precision, for_events) : 2;
      if (own_.size > most_trials_per_event &&
          own_.size * effort > most_trials_per_event * static_cast<double>(events_)) {
        throw InputError(
            "the cross section does not converge: after {:.2g} trials, fewer than one in {:.0g} gives an "
            "event; check that the cuts keep it finite",
            own_.size, most_trials_per_event);
      }
      team_.report("integrating", std::min(1 / effort, 1.0));
      // Rounds grow no faster than the estimate firms up, and their candidates take bounded memory.
      size = std::min({std::max(own_.size * std::clamp(0.8 * (effort - 1), 0.03, 1.0), fewest_trials / 4),
                       size * 4e5 / static_cast<double>(candidates + 1), longest_round()});
    }
  }

 private:
  /// An interruption loses at most about a minute of one core, or ten seconds of a GPU.
  [[nodiscard]] double longest_round() const {
    const double operations = integrands_.setup().target == backend::Target::cuda ? 3e13 : 1e12;
    return std::min(operations / trial_cost_, 32'768.0 * static_cast<double>(integrands_.chunk_size()));
  }

  Numbers next_round(double size) {
    if (const std::optional<std::string> stored =
            task_.journal != nullptr ? task_.journal->replay() : std::nullopt) {
      Numbers round(stored->size() / sizeof(double));
      std::memcpy(round.data(), stored->data(), round.size() * sizeof(double));
      return round;
    }
    order_[round_size] = size;
    order_[round_floor] = task_.unweighter != nullptr ? task_.unweighter->floor() : INFINITY;
    Numbers round = run_round(integrands_, team_, task_, team_.from_leader(order_));
    if (task_.journal != nullptr)
      task_.journal->append({reinterpret_cast<const char*>(round.data()), round.size() * sizeof(double)});
    return round;
  }

  /// Returns the number of its candidates.
  std::size_t add(std::span<const double> round, double size) {
    double sizes = 0;
    for (std::size_t index = 0; index < integrands_.size(); ++index, round = round.subspan(sums_each)) {
      const std::size_t trials = trials_of(task_.shares[index], size);
      order_[first_trials + index] += static_cast<double>(trials);
      integral_.trials += trials;
      integral_.matrix_elements += static_cast<std::uint64_t>(round[of_survivors]);
      own_.values[index] += round[of_weights];
      own_.variances[index] += std::max(
          round[of_squares] - round[of_weights] * round[of_weights] / static_cast<double>(trials), 0.0);
      sizes += round[of_sizes];
    }
    own_.size += size;
    own_.absolute += sizes;

    std::vector<sampling::Candidate> candidates(round.size() / 4);
    for (std::size_t i = 0; i < candidates.size(); ++i, round = round.subspan(4)) {
      // Not std::shuffle, whose result differs between standard libraries.
      sampling::Candidate& place = candidates[shuffler_() % (i + 1)];
      candidates[i] = place;
      place = {static_cast<std::uint64_t>(round[0]), static_cast<std::uint64_t>(round[1]), round[2],
               round[3]};
    }
    if (task_.unweighter != nullptr) task_.unweighter->add(candidates, sizes);
    return candidates.size();
  }

  [[nodiscard]] Tally combined() const {
    const Tally& known = task_.known;
    // A gridpack's integral is wrong if the model's or the densities' files differ from those that made it.
    if (known.size == 0 ||
        std::abs(known.value() - own_.value()) > 5 * std::hypot(known.error(), own_.error()))
      return own_;
    Tally all = own_;
    all.size += known.size;
    all.absolute += known.absolute;
    std::ranges::transform(all.values, known.values, all.values.begin(), std::plus{});
    std::ranges::transform(all.variances, known.variances, all.variances.begin(), std::plus{});
    return all;
  }

  bool has_sample() {
    if (task_.unweighter == nullptr) return true;
    // A look reads all candidates, so there are few of them however long the run.
    if (own_.size < 1.01 * size_at_last_look_) return false;
    size_at_last_look_ = own_.size;
    const std::optional<sampling::Unweighter::Sample> sample = task_.unweighter->sample();
    integral_.sample = sample.value_or(integral_.sample);
    return sample.has_value();
  }

  Integral finished(const Tally& all) {
    static_cast<void>(team_.from_leader(Numbers{}));
    integral_.absolute = all.absolute / all.size;
    for (const double value : all.values) integral_.values.push_back(value / all.size);
    for (const double variance : all.variances)
      integral_.variances.push_back(variance / (all.size * all.size));
    integral_.tally = all;
    integral_.own_size = own_.size;
    return std::move(integral_);
  }

  Integrands& integrands_;
  Team& team_;
  const Integration& task_;
  std::uint64_t events_;
  Numbers order_;
  std::mt19937_64 shuffler_;
  Tally own_;
  Integral integral_;
  double trial_cost_ = 0;
  double size_at_last_look_ = 0;
};

}  // namespace

double wanted_precision(std::uint64_t events) {
  return std::clamp(0.2 / std::sqrt(static_cast<double>(events)), 2e-3, 1e-2);
}

double Tally::value() const { return std::accumulate(values.begin(), values.end(), 0.0) / size; }

double Tally::error() const {
  return std::sqrt(std::accumulate(variances.begin(), variances.end(), 0.0)) / size;
}

Integral integrate(Integrands& integrands, Team& team, const Integration& task) {
  Integral integral = team.leads() ? Rounds(integrands, team, task).run() : Integral{};
  for (Numbers order; !team.leads() && !(order = team.from_leader(Numbers{})).empty();)
    static_cast<void>(run_round(integrands, team, task, order));
  integral.values = team.from_leader(integral.values);
  integral.variances = team.from_leader(integral.variances);
  integral.absolute = team.from_leader(Numbers{integral.absolute})[0];
  integral.sample = team.from_leader(std::vector{integral.sample})[0];
  return integral;
}

}  // namespace ampforge::generator
