#include "generator/event_output.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "device/threads.hpp"

// A block of events is made and formatted by one thread, while it is in the cache. It gives two pieces: its
// bytes in the file, and its part of the summary.
namespace ampforge::generator {
namespace {

std::unique_ptr<const io::EventFormat> checked_format(const std::optional<std::filesystem::path>& path,
                                                      const Settings& settings,
                                                      const EventOutput::Note& note) {
  if (!path) return nullptr;
  const io::FormatKind kind = io::format_kind(*path);
  if (kind == io::FormatKind::lheh5 && settings.event_norm != "average")
    throw InputError(
        "the readers of HDF5 take the mean weight for the cross section; set event_norm to average");
  if (kind != io::FormatKind::lhe && settings.ickkw > 0)
    note("Only LHE files hold the clustering scales that a shower's MLM matching reads");
  return io::event_format(*path);
}

}  // namespace

EventOutput::EventOutput(Integrands& integrands, Request request, Note note)
    : integrands_(integrands),
      request_(std::move(request)),
      note_(std::move(note)),
      format_(checked_format(request_.path, integrands.setup().settings, note_)),
      file_(format_ && request_.writes ? format_->create(request_.path.value()) : nullptr),
      variations_(integrands.setup(), note_),
      maker_(integrands, variations_),
      blocks_(device::thread_count()) {}

void EventOutput::begin(std::span<const io::HeaderBlock> header, io::RunInfo run, double common_weight) {
  run_ = std::move(run);
  common_weight_ = common_weight;
  run_.events = static_cast<std::uint64_t>(integrands_.setup().settings.nevents);
  run_.weights = weights();
  for (std::size_t index = 0; index < integrands_.size(); ++index) {
    const Integrand& integrand = integrands_[index];
    int& most =
        std::ranges::find(run_.processes, integrand.process(), &io::RunInfo::Process::id)->most_particles;
    most = std::max(most, most_particles(integrands_.setup(), integrand));
  }
  if (file_) file_->begin(header, run_);
}

std::size_t EventOutput::block_size() const {
  // A GPU repays its launches only with more events. Fewer with many weights keep a batch within 200 MB.
  std::size_t size = integrands_.setup().target == backend::Target::cuda ? 4096 : 1024;
  while (size * weights().size() > 80'000) size /= 2;
  return size;
}

std::size_t EventOutput::batch_size() const {
  return std::min(4 * device::thread_count(), 64) * block_size();
}

std::vector<std::string> EventOutput::encode(std::span<const sampling::Candidate> accepted,
                                             std::uint64_t first) {
  maker_.prepare(accepted);
  const std::size_t size = block_size();
  std::vector<std::string> pieces((accepted.size() + size - 1) / size * 2);
  std::vector<io::Event> all(request_.use_events ? accepted.size() : 0);
  device::parallel_for(pieces.size() / 2, [&](std::size_t block) {
    const std::span own = accepted.subspan(block * size, std::min(size, accepted.size() - block * size));
    std::vector<io::Event>& reused = blocks_[device::thread_index()];
    reused.resize(own.size());
    const std::span events =
        all.empty() ? std::span(reused) : std::span(all).subspan(block * size, own.size());
    maker_.make(own, common_weight_, events);
    const std::uint64_t number = first + block * size;
    if (format_) pieces[2 * block] = format_->encode(run_, events, number);
    const std::uint64_t kept = request_.keeps_events ? EventSummary::most_kept : 0;
    pieces[2 * block + 1] = EventSummary::encode(events, own, kept - std::min(kept, number));
  });
  if (request_.use_events) request_.use_events(all);
  return pieces;
}

void EventOutput::append(std::vector<std::string> pieces) {
  if (writing_.valid()) writing_.get();
  auto write = [this, own = std::move(pieces)] {
    for (std::size_t i = 0; i < own.size(); i += 2) {
      if (file_) file_->append(own[i]);
      summary_.append(own[i + 1]);
    }
  };
  if (device::thread_count() == 1) return write();
  writing_ = std::async(std::launch::async, std::move(write));
}

void EventOutput::commit() {
  if (writing_.valid()) writing_.get();
  if (file_) file_->commit();
  if (request_.writes) note_scale_uncertainty();
}

void EventOutput::note_scale_uncertainty() const {
  const VariationList& list = variations_.list();
  if (list.variations.empty()) return;
  double lowest = 1;
  double highest = 1;
  for (std::size_t k = 0; k < list.variations.size(); ++k) {
    if (list.variations[k].pdf != list.central.pdf || list.variations[k].dyn != -1) continue;
    lowest = std::min(lowest, summary_.ratio(k));
    highest = std::max(highest, summary_.ratio(k));
  }
  note_(fmt::format("Each event has {} more weight{}; the scale variation is +{:.3g}% -{:.3g}%",
                    list.variations.size(), list.variations.size() == 1 ? "" : "s", 100 * (highest - 1),
                    100 * (1 - lowest)));
}

}  // namespace ampforge::generator
