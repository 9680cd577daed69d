#include "io/lhe_writer.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <memory>

#include "core/error.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "device/threads.hpp"
#include "io/lhe_format.hpp"

namespace ampforge::io {
namespace {

constexpr std::size_t events_per_chunk = 256;
constexpr std::size_t chunks_per_thread = 16;  // Held in memory at once.

/// One gzip member. A sequence of members is one gzip file (RFC 1952).
std::string gzip(std::string_view text) {
  constexpr int fastest = 1;
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(fastest), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::string bytes(libdeflate_gzip_compress_bound(compressor.get(), text.size()), '\0');
  bytes.resize(
      libdeflate_gzip_compress(compressor.get(), text.data(), text.size(), bytes.data(), bytes.size()));
  return bytes;
}

}  // namespace

std::string format_header(std::span<const HeaderBlock> header) {
  std::string text;
  for (const HeaderBlock& block : header) {
    const std::string lines = block.text + (block.text.ends_with('\n') ? "" : "\n");
    text +=
        fmt::format("<{0}>\n{1}</{0}>\n", block.name, block.cdata ? cdata_section(lines) : xml_text(lines));
  }
  return text;
}

LheWriter::LheWriter(const std::filesystem::path& path)
    : file_(path), compressed_(lowercase(path.extension().string()) == ".gz") {}

std::string LheWriter::encoded(std::string text) const { return compressed_ ? gzip(text) : std::move(text); }

void LheWriter::begin(std::span<const HeaderBlock> header, const RunInfo& run) {
  AMPFORGE_EXPECT(!begun_ && !run.processes.empty());
  begun_ = true;
  std::string text = "<LesHouchesEvents version=\"3.0\">\n<header>\n" + format_header(header);
  const auto& [first, second] = run.beams;
  text += fmt::format("</header>\n<init>\n{} {} {:.10e} {:.10e} 0 0 {} {} {} {}\n", first.pdg, second.pdg,
                      first.energy, second.energy, first.lhaid, second.lhaid, run.weighting,
                      run.processes.size());
  for (const RunInfo::Process& process : run.processes) {
    text += fmt::format("{:.10e} {:.10e} {:.10e} {}\n", process.cross_section, process.error,
                        process.max_weight, process.id);
  }
  text += fmt::format("<generator name=\"ampforge\" version=\"{}\"></generator>\n</init>\n", version());
  file_.write(encoded(std::move(text)));
}

void LheWriter::write(std::span<const Event> events) {
  AMPFORGE_EXPECT(begun_);
  const std::size_t at_once = events_per_chunk * chunks_per_thread * device::thread_count();
  for (std::size_t done = 0; done < events.size(); done += at_once) {
    const std::span<const Event> part = events.subspan(done, std::min(at_once, events.size() - done));
    std::vector<std::string> chunks((part.size() + events_per_chunk - 1) / events_per_chunk);
    device::parallel_for(chunks.size(), [&](std::size_t i) {
      const std::span<const Event> rest = part.subspan(i * events_per_chunk);
      chunks[i] = encoded(format_events(rest.first(std::min(events_per_chunk, rest.size()))));
    });
    for (const std::string& chunk : chunks) file_.write(chunk);
  }
}

void LheWriter::commit() {
  AMPFORGE_EXPECT(begun_);
  file_.write(encoded("</LesHouchesEvents>\n"));
  file_.commit();
}

}  // namespace ampforge::io
