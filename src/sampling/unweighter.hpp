#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace ampforge::sampling {

/// A trial that may become an event. Its numbers are enough to make it again.
struct Candidate {
  std::uint64_t trial = 0;
  std::uint64_t stream = 0;
  double weight = 0;
  double level = 0;  ///< |weight| over a uniform number: it is accepted if the common weight is below this.
};

/// Hit-or-miss unweighting that settles on the common weight last, so that it can bound the overweight share
/// of the very events delivered. That share is the sum of max(|w| - w0, 0) over the sum of |w|. Candidates
/// wait in a temporary file, so memory does not grow with their number.
class Unweighter {
 public:
  struct Sample {
    double common_weight = 0;
    double overweight_share = 0;
    double sum_of_weights = 0;  ///< Of their sizes, in units of the common weight.
    double largest_weight = 0;  ///< Likewise.
  };

  Unweighter(std::uint64_t events, double max_overweight_share);

  [[nodiscard]] std::uint64_t events() const { return events_; }
  /// Trials whose level is not above this need not be added.
  [[nodiscard]] double floor() const;
  /// One round of trials, in random order. `sum_of_weights` covers the sizes of those below the floor too.
  void add(std::span<const Candidate> candidates, double sum_of_weights);

  /// About how many times the trials so far the whole sample needs.
  [[nodiscard]] double effort_needed() const;
  /// The sample, if the candidates so far give one.
  [[nodiscard]] std::optional<Sample> sample() const;
  /// The mean weight of a trial, over the weight above which lies at most the overweight share of their whole
  /// sum, given the number of `trials` so far. That is stricter than a bound on the excess alone.
  [[nodiscard]] double strict_efficiency(double trials) const;
  /// Hands over its events in order, `batch` at a time, each weight in units of the common one. Their `level`
  /// is the size that the weight had before it was raised to 1.
  void deliver(const Sample& sample, std::size_t batch,
               const std::function<void(std::span<const Candidate>)>& use) const;

 private:
  /// What lies between one rung of a geometric ladder of weights and the next.
  struct Rung {
    std::uint64_t levels = 0;
    std::uint64_t weights = 0;
    double sum_of_weights = 0;
  };

  /// The lowest rung that leaves at most this share overweight, or else at most this many trials.
  [[nodiscard]] int lowest_rung(double share, std::uint64_t trials) const;
  /// The highest rung above which there are enough events.
  [[nodiscard]] std::optional<int> filled_rung() const;

  std::uint64_t events_;
  double max_share_;
  double sum_of_weights_ = 0;
  int floor_rung_ = 0;
  int top_rung_ = 0;
  std::vector<Rung> rungs_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_;
};

}  // namespace ampforge::sampling
