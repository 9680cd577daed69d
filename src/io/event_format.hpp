#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string_view>

#include "io/event.hpp"
#include "io/run_info.hpp"

namespace ampforge::io {

/// An event file under way. Without `commit` it does not appear.
class EventFile {
 public:
  EventFile() = default;
  EventFile(const EventFile&) = delete;
  EventFile& operator=(const EventFile&) = delete;
  virtual ~EventFile() = default;

  virtual void begin(std::span<const HeaderBlock> header, const RunInfo& run) = 0;
  /// Takes the results of EventFormat::encode, in the order of their events.
  virtual void append(std::string_view piece) = 0;
  virtual void commit() = 0;
};

/// A kind of event file. Encoding is apart from the file, so that any thread or rank can do it.
class EventFormat {
 public:
  EventFormat() = default;
  EventFormat(const EventFormat&) = delete;
  EventFormat& operator=(const EventFormat&) = delete;
  virtual ~EventFormat() = default;

  /// Throws InputError at once if the place cannot be written to.
  [[nodiscard]] virtual std::unique_ptr<EventFile> create(const std::filesystem::path& path) const = 0;
  /// `first` counts the events that precede these in the file.
  [[nodiscard]] virtual std::string encode(const RunInfo& run, std::span<const Event> events,
                                           std::uint64_t first) const = 0;
};

enum class FormatKind : std::uint8_t { lhe, lheh5, hepmc };

/// By the name's ending, less any ".gz": ".hdf5", ".h5" or ".lheh5"; ".hepmc" or ".hepmc3"; otherwise LHE.
/// Throws InputError for the ending of a format that is not written.
[[nodiscard]] FormatKind format_kind(const std::filesystem::path& path);

[[nodiscard]] std::unique_ptr<const EventFormat> event_format(const std::filesystem::path& path);

}  // namespace ampforge::io
