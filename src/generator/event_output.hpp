#pragma once

#include <future>

#include "generator/event_records.hpp"
#include "generator/event_summary.hpp"
#include "io/event_format.hpp"

namespace ampforge::generator {

/// From accepted trials to the event file. Call `begin`, then `encode` and `append` for each batch, then
/// `commit`; without `commit` no file appears. The bytes depend on no number of threads or ranks.
class EventOutput {
 public:
  struct Request {
    std::optional<std::filesystem::path> path;  ///< Its ending tells the format.
    /// Called by `encode` with its events, on the calling thread.
    std::function<void(std::span<const io::Event>)> use_events;
    bool keeps_events = false;  ///< The summary does, for a report.
    bool writes = true;         ///< False on a rank that only encodes.
  };
  using Note = std::function<void(std::string_view)>;

  /// Throws InputError at once if the file cannot be written, or a PDF set for the weights cannot be read.
  EventOutput(Integrands& integrands, Request request, Note note);

  /// It completes `run`. `common_weight` is that of an event whose candidate has the weight 1.
  void begin(std::span<const io::HeaderBlock> header, io::RunInfo run, double common_weight);
  /// How many events to encode at once. Any multiple of one block gives the same bytes.
  [[nodiscard]] std::size_t batch_size() const;
  /// Makes and formats events on all threads. `first` counts those that precede them in the file.
  [[nodiscard]] std::vector<std::string> encode(std::span<const sampling::Candidate> accepted,
                                                std::uint64_t first);
  /// With several threads it returns at once, and a fault comes from the next call.
  void append(std::vector<std::string> pieces);
  void commit();

  [[nodiscard]] bool hands_events() const { return static_cast<bool>(request_.use_events); }
  [[nodiscard]] const std::vector<io::WeightInfo>& weights() const { return variations_.list().infos; }
  /// Whole after `commit`.
  [[nodiscard]] const EventSummary& summary() const { return summary_; }

 private:
  [[nodiscard]] std::size_t block_size() const;
  void note_scale_uncertainty() const;

  Integrands& integrands_;
  Request request_;
  Note note_;
  std::unique_ptr<const io::EventFormat> format_;
  std::unique_ptr<io::EventFile> file_;
  VariationWeights variations_;
  EventMaker maker_;
  io::RunInfo run_;
  double common_weight_ = 0;
  std::vector<std::vector<io::Event>> blocks_;  ///< By thread, to keep their memory.
  EventSummary summary_;
  std::future<void> writing_;  ///< Last, so that its thread ends first.
};

}  // namespace ampforge::generator
