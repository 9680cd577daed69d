#pragma once

#include <span>
#include <string>
#include <string_view>

#include "io/event.hpp"
#include "io/run_info.hpp"

// Les Houches event files, version 3.0.
namespace ampforge::io {

/// The blocks as the header holds them.
[[nodiscard]] std::string format_header(std::span<const HeaderBlock> header);

/// What `<initrwgt>` holds.
[[nodiscard]] std::string format_weight_infos(std::span<const WeightInfo> weights);

/// The `<header>` element.
[[nodiscard]] std::string lhe_header(std::span<const HeaderBlock> header,
                                     std::span<const WeightInfo> weights);

/// All that precedes the events.
[[nodiscard]] std::string lhe_head(std::span<const HeaderBlock> header, const RunInfo& run);

/// `<event>` elements. Numbers have 11 significant digits and further weights 8, less their trailing zeros,
/// and no padding: the time that gzip takes grows with the bytes. Throws RunError for a number that is NaN or
/// infinite.
[[nodiscard]] std::string lhe_events(const RunInfo& run, std::span<const Event> events, std::uint64_t first);

constexpr std::string_view lhe_tail = "</LesHouchesEvents>\n";

/// The `<wgt>` lines of events.
class WeightLines {
 public:
  explicit WeightLines(std::span<const WeightInfo> weights);

  /// The bytes that `put` may touch.
  [[nodiscard]] std::size_t room() const { return room_; }
  /// Returns the end of the lines.
  char* put(char* out, std::span<const double> values) const;

 private:
  std::vector<std::string> openings_;
  std::size_t room_ = 0;
};

}  // namespace ampforge::io
