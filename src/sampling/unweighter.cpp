#include "sampling/unweighter.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <system_error>

#include "core/error.hpp"

namespace ampforge::sampling {
namespace {

constexpr int rungs_per_octave = 64;
constexpr int bottom_rung = -1000 * rungs_per_octave;

double height(int rung) { return std::exp2(static_cast<double>(rung) / rungs_per_octave); }

/// The highest rung that is below `value`.
int rung_below(double value) {
  const int rung = static_cast<int>(std::floor(std::log2(value) * rungs_per_octave));
  return height(rung) < value ? rung : rung - 1;
}

[[noreturn]] void spool_failed() {
  throw RunError("cannot use a temporary file for the accepted events: {}",
                 std::generic_category().message(errno));
}

}  // namespace

Unweighter::Unweighter(std::uint64_t events, double max_overweight_share)
    : events_(events),
      max_share_(max_overweight_share),
      floor_rung_(bottom_rung),
      spool_(std::tmpfile(), std::fclose) {
  if (!spool_) spool_failed();
}

double Unweighter::floor() const { return height(floor_rung_); }

int Unweighter::lowest_rung(double share, std::uint64_t trials) const {
  Rung above;
  for (const auto& [rung, content] : rungs_) {
    above.weights += content.weights;
    above.sum_of_weights += content.sum_of_weights;
    const double excess = above.sum_of_weights - static_cast<double>(above.weights) * height(rung);
    if (excess > share * sum_of_weights_ && above.weights > trials) return std::max(rung + 1, floor_rung_);
  }
  return floor_rung_;
}

void Unweighter::add(std::span<const Candidate> candidates, double sum_of_weights) {
  sum_of_weights_ += sum_of_weights;
  for (const Candidate& candidate : candidates) {
    ++rungs_[rung_below(candidate.level)].levels;
    if (std::abs(candidate.weight) <= floor()) continue;
    Rung& rung = rungs_[rung_below(std::abs(candidate.weight))];
    ++rung.weights;
    rung.sum_of_weights += std::abs(candidate.weight);
  }
  // Well below where the common weight will settle, and not at the mercy of a few outliers.
  floor_rung_ = lowest_rung(10 * max_share_, 100);
  rungs_.erase(rungs_.upper_bound(floor_rung_), rungs_.end());

  std::vector<Candidate> kept;
  std::ranges::copy_if(candidates, std::back_inserter(kept),
                       [lowest = floor()](const Candidate& c) { return c.level > lowest; });
  if (kept.empty()) return;
  if (std::fseek(spool_.get(), 0, SEEK_END) != 0 ||
      std::fwrite(kept.data(), sizeof(Candidate), kept.size(), spool_.get()) != kept.size() ||
      std::fflush(spool_.get()) != 0) {
    spool_failed();
  }
}

double Unweighter::effort_needed() const {
  const double common_weight = height(lowest_rung(0.95 * max_share_, 0));
  return static_cast<double>(events_) * common_weight / sum_of_weights_;
}

std::optional<Unweighter::Sample> Unweighter::sample() const {
  std::uint64_t accepted = 0;
  for (const auto& [rung, content] : rungs_) {
    accepted += content.levels;
    if (accepted < events_) continue;
    Sample sample{height(rung)};
    constexpr std::size_t batch = 4096;
    deliver(sample, batch, [&](std::span<const Candidate> events) {
      for (const Candidate& event : events) {
        sample.sum_of_weights += std::abs(event.weight);
        sample.largest_weight = std::max(sample.largest_weight, std::abs(event.weight));
      }
    });
    sample.overweight_share = 1 - static_cast<double>(events_) / sample.sum_of_weights;
    return sample.overweight_share <= max_share_ ? std::optional(sample) : std::nullopt;
  }
  return std::nullopt;
}

void Unweighter::deliver(const Sample& sample, std::size_t batch,
                         const std::function<void(std::span<const Candidate>)>& use) const {
  std::rewind(spool_.get());
  std::vector<Candidate> events;
  for (std::uint64_t left = events_; left > 0;) {
    Candidate candidate;
    if (std::fread(&candidate, sizeof(Candidate), 1, spool_.get()) != 1) spool_failed();
    if (candidate.level <= sample.common_weight) continue;
    candidate.weight =
        std::copysign(std::max(1.0, std::abs(candidate.weight) / sample.common_weight), candidate.weight);
    events.push_back(candidate);
    if (--left > 0 && events.size() < batch) continue;
    use(events);
    events.clear();
  }
}

}  // namespace ampforge::sampling
