#include "io/event_format.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/whole_file.hpp"
#include "io/gzip.hpp"
#include "io/hepmc_format.hpp"
#include "io/lhe_format.hpp"
#include "io/lheh5_format.hpp"

namespace ampforge::io {
namespace {

/// A format that is text, perhaps with gzip.
class TextFormat : public EventFormat {
 public:
  struct Parts {
    std::string (*head)(std::span<const HeaderBlock>, const RunInfo&);
    std::string (*events)(const RunInfo&, std::span<const Event>, std::uint64_t);
    std::string_view tail;
    bool compressed;

    [[nodiscard]] std::string bytes(std::string text) const {
      return compressed ? gzip(text) : std::move(text);
    }
  };

  explicit TextFormat(const Parts& parts) : parts_(parts) {}

  [[nodiscard]] std::unique_ptr<EventFile> create(const std::filesystem::path& path) const override {
    return std::make_unique<File>(path, parts_);
  }
  [[nodiscard]] std::string encode(const RunInfo& run, std::span<const Event> events,
                                   std::uint64_t first) const override {
    return parts_.bytes(parts_.events(run, events, first));
  }

 private:
  class File : public EventFile {
   public:
    File(const std::filesystem::path& path, const Parts& parts) : file_(path), parts_(parts) {}

    void begin(std::span<const HeaderBlock> header, const RunInfo& run) override {
      append(parts_.bytes(parts_.head(header, run)));
    }
    void append(std::string_view piece) override { file_.write(piece); }
    void commit() override {
      append(parts_.bytes(std::string(parts_.tail)));
      file_.commit();
    }

   private:
    WholeFile file_;
    Parts parts_;
  };

  Parts parts_;
};

}  // namespace

FormatKind format_kind(const std::filesystem::path& path) {
  const std::string ending = lowercase((names_gzip(path) ? path.stem() : path).extension().string());
  if (ending == ".hdf5" || ending == ".h5" || ending == ".lheh5") {
    if (names_gzip(path)) throw InputError("{}: readers of HDF5 take no gzip; drop the .gz", path.string());
    return FormatKind::lheh5;
  }
  for (const char* other : {".root", ".hepmc2", ".bz2", ".xz", ".zst", ".zip", ".parquet"}) {
    if (ending != other) continue;
    throw InputError(
        "{}: ampforge writes no {} files; end the name in .lhe, .lhe.gz, .hdf5, .hepmc or .hepmc.gz",
        path.string(), ending);
  }
  return ending == ".hepmc" || ending == ".hepmc3" ? FormatKind::hepmc : FormatKind::lhe;
}

std::unique_ptr<const EventFormat> event_format(const std::filesystem::path& path) {
  const FormatKind kind = format_kind(path);
  if (kind == FormatKind::lheh5) return lheh5_format();
  return std::make_unique<TextFormat>(
      kind == FormatKind::lhe ? TextFormat::Parts{lhe_head, lhe_events, lhe_tail, names_gzip(path)}
                              : TextFormat::Parts{hepmc_head, hepmc_events, hepmc_tail, names_gzip(path)});
}

}  // namespace ampforge::io
