#include "sampling/unweighter.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <system_error>

#include "core/error.hpp"

namespace ampforge::sampling {
namespace {

/// A rung is a number's exponent and the first six bits of its mantissa, which makes 64 to an octave.
constexpr unsigned ignored_bits = 46;
constexpr std::size_t rung_count = std::size_t{1} << (63 - ignored_bits);

double height(int rung) { return std::bit_cast<double>(static_cast<std::uint64_t>(rung) << ignored_bits); }

/// The highest rung that is below `value`, which is positive.
int rung_below(double value) {
  return static_cast<int>((std::bit_cast<std::uint64_t>(value) - 1) >> ignored_bits);
}

[[noreturn]] void spool_failed() {
  throw RunError("cannot use a temporary file for the accepted events: {}; set TMPDIR to a folder with room",
                 std::generic_category().message(errno));
}

/// Not std::tmpfile, which ignores TMPDIR.
std::FILE* nameless_file() {
  std::string name = std::filesystem::temp_directory_path() / "ampforge.XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0 || unlink(name.c_str()) != 0) spool_failed();
  return fdopen(descriptor, "w+");
}

}  // namespace

Unweighter::Unweighter(std::uint64_t events, double max_overweight_share)
    : events_(events),
      max_share_(max_overweight_share),
      rungs_(rung_count),
      spool_(nameless_file(), std::fclose) {
  if (!spool_) spool_failed();
}

double Unweighter::floor() const { return height(floor_rung_); }

int Unweighter::lowest_rung(double share, std::uint64_t trials) const {
  Rung above;
  for (int rung = top_rung_; rung >= floor_rung_; --rung) {
    above.weights += rungs_[rung].weights;
    above.sum_of_weights += rungs_[rung].sum_of_weights;
    const double excess = above.sum_of_weights - static_cast<double>(above.weights) * height(rung);
    if (excess > share * sum_of_weights_ && above.weights > trials) return rung + 1;
  }
  return floor_rung_;
}

void Unweighter::add(std::span<const Candidate> candidates, double sum_of_weights) {
  sum_of_weights_ += sum_of_weights;
  for (const Candidate& candidate : candidates) {
    if (candidate.level <= floor()) continue;
    top_rung_ = std::max(top_rung_, rung_below(candidate.level));
    ++rungs_[rung_below(candidate.level)].levels;
    if (std::abs(candidate.weight) <= floor()) continue;
    Rung& rung = rungs_[rung_below(std::abs(candidate.weight))];
    ++rung.weights;
    rung.sum_of_weights += std::abs(candidate.weight);
  }
  // Well below where the common weight will settle, and not at the mercy of a few outliers.
  // More trials only raise the rung that has enough events.
  floor_rung_ = std::max(lowest_rung(10 * max_share_, 100), filled_rung().value_or(0));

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

double Unweighter::strict_efficiency(double trials) const {
  int rung = top_rung_;
  for (double above = 0; rung > floor_rung_; --rung) {
    above += rungs_[rung].sum_of_weights;
    if (above > max_share_ * sum_of_weights_) break;
  }
  return sum_of_weights_ / trials / height(rung + 1);
}

std::optional<int> Unweighter::filled_rung() const {
  std::uint64_t accepted = 0;
  for (int rung = top_rung_; rung >= floor_rung_; --rung) {
    accepted += rungs_[rung].levels;
    if (accepted >= events_) return rung;
  }
  return std::nullopt;
}

std::optional<Unweighter::Sample> Unweighter::sample() const {
  const std::optional<int> rung = filled_rung();
  if (!rung) return std::nullopt;
  Sample sample{height(*rung)};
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

void Unweighter::deliver(const Sample& sample, std::size_t batch,
                         const std::function<void(std::span<const Candidate>)>& use) const {
  std::rewind(spool_.get());
  std::vector<Candidate> events;
  std::vector<Candidate> stored(4096);
  for (std::uint64_t left = events_; left > 0;) {
    stored.resize(std::fread(stored.data(), sizeof(Candidate), stored.size(), spool_.get()));
    if (stored.empty()) spool_failed();
    for (const Candidate& candidate : stored) {
      if (candidate.level <= sample.common_weight || left == 0) continue;
      const double size = std::abs(candidate.weight) / sample.common_weight;
      events.push_back(
          {candidate.trial, candidate.stream, std::copysign(std::max(1.0, size), candidate.weight), size});
      if (--left > 0 && events.size() < batch) continue;
      use(events);
      events.clear();
    }
  }
}

}  // namespace ampforge::sampling
