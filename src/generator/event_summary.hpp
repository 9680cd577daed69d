#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/event.hpp"
#include "sampling/unweighter.hpp"

namespace ampforge::generator {

/// What a run keeps of its events: the sums of all weights, and for a report the first of them.
class EventSummary {
 public:
  static constexpr std::uint64_t most_kept = 50'000;

  struct Kept {
    double trial_weight = 0;  ///< Its size before unweighting, in units of the common weight.
    io::Event event;          ///< With its weight, scale, and stable particles' codes, states and momenta.
  };

  /// The bytes for `append`, which keep the first `keep` events. Any thread or rank can make them.
  [[nodiscard]] static std::string encode(std::span<const io::Event> events,
                                          std::span<const sampling::Candidate> accepted, std::size_t keep);
  void append(std::string_view piece);

  /// The cross section with a further weight over that with the events' own.
  [[nodiscard]] double ratio(std::size_t weight) const { return sums_.at(weight + 1) / sums_[0]; }
  [[nodiscard]] const std::vector<Kept>& kept() const { return kept_; }

 private:
  std::vector<double> sums_;
  std::vector<Kept> kept_;
};

}  // namespace ampforge::generator
