#include "io/lhe_format.hpp"

#include <algorithm>
#include <memory>

#include "core/error.hpp"
#include "core/version.hpp"
#include "io/decimal.hpp"
#include "io/xml.hpp"

namespace ampforge::io {
namespace {

constexpr std::size_t longest_line = 13 * decimal::room;  // With room for a particle's cluster scale.

inline char* put(char* out, std::string_view text) {
  std::memcpy(out, text.data(), text.size());
  return out + text.size();
}

inline char* put(char* out, int value) {
  *out = '-';
  out += value < 0 ? 1 : 0;
  const unsigned size = value < 0 ? -static_cast<unsigned>(value) : value;
  if (size >= 1000) return put(std::to_chars(out, out + decimal::room, size).ptr, " ");
  // Flavours and colours are random, so branches on their lengths would be mispredicted.
  const unsigned skipped = (size < 100 ? 1 : 0) + (size < 10 ? 1 : 0);
  const std::uint32_t text =
      (0x20303030U + size / 100 + (size / 10 % 10 << 8U) + (size % 10 << 16U)) >> 8 * skipped;
  std::memcpy(out, &text, sizeof text);
  return out + 4 - skipped;
}

inline char* put(char* out, double value) {
  return put(value == 0 ? put(out, "0") : decimal::put<11>(out, value), " ");
}

template <class... Values>
char* put_line(char* out, Values... values) {
  ((out = put(out, values)), ...);
  out[-1] = '\n';
  return out;
}

/// In the form that MadEvent writes and Pythia reads.
char* put_merging(char* out, const Event& event) {
  const char* const start = out;
  for (int i = 0; i < std::ssize(event.particles); ++i) {
    if (event.particles[i].cluster_scale == 0) continue;
    out = put(put(out, out == start ? "<scales pt_clust_" : " pt_clust_"), i + 1) - 1;
    out = put(put(put(out, "=\""), event.particles[i].cluster_scale) - 1, "\"");
  }
  if (out != start) out = put(out, "></scales>\n");
  if (event.clustering.empty()) return out;
  out = put(out, "<clustering>\n");
  for (const ClusterStep& step : event.clustering) {
    out = put(put(put(out, "<clus scale=\""), step.scale) - 1, "\">");
    out = put(put_line(out, step.first, step.second, step.recoiler, -1) - 1, "</clus>\n");
  }
  return put(out, "</clustering>\n");
}

std::string format_attributes(const WeightInfo::Attributes& attributes) {
  std::string text;
  for (const auto& [name, value] : attributes) text += fmt::format(" {}=\"{}\"", name, xml_attribute(value));
  return text;
}

}  // namespace

WeightLines::WeightLines(std::span<const WeightInfo> weights) {
  for (const WeightInfo& weight : weights)
    room_ += openings_.emplace_back(fmt::format("<wgt id='{}'> ", xml_attribute(weight.id))).size() +
             decimal::room;
}

char* WeightLines::put(char* out, std::span<const double> values) const {
  AMPFORGE_EXPECT(values.size() == openings_.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    out = io::put(decimal::put<8>(io::put(out, openings_[i]), values[i]), " </wgt>\n");
  return out;
}

std::string format_header(std::span<const HeaderBlock> header) {
  std::string text;
  for (const HeaderBlock& block : header) {
    const std::string lines = block.text + (block.text.ends_with('\n') ? "" : "\n");
    text +=
        fmt::format("<{0}>\n{1}</{0}>\n", block.name, block.cdata ? cdata_section(lines) : xml_text(lines));
  }
  return text;
}

std::string format_weight_infos(std::span<const WeightInfo> weights) {
  std::string text;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const WeightInfo& weight = weights[i];
    if (!weight.group.empty() && (i == 0 || weights[i - 1].group != weight.group))
      text += fmt::format("<weightgroup{}>\n", format_attributes(weight.group));
    text += fmt::format("<weight id=\"{}\"{}> {} </weight>\n", xml_attribute(weight.id),
                        format_attributes(weight.attributes), xml_text(weight.description));
    if (!weight.group.empty() && (i + 1 == weights.size() || weights[i + 1].group != weight.group))
      text += "</weightgroup>\n";
  }
  return text;
}

std::string lhe_header(std::span<const HeaderBlock> header, std::span<const WeightInfo> weights) {
  return fmt::format(
      "<header>\n{}{}</header>\n", format_header(header),
      weights.empty() ? "" : fmt::format("<initrwgt>\n{}</initrwgt>\n", format_weight_infos(weights)));
}

std::string lhe_head(std::span<const HeaderBlock> header, const RunInfo& run) {
  AMPFORGE_EXPECT(!run.processes.empty());
  std::string text = "<LesHouchesEvents version=\"3.0\">\n" + lhe_header(header, run.weights);
  const auto& [first, second] = run.beams;
  text += fmt::format("<init>\n{} {} {:.10e} {:.10e} 0 0 {} {} {} {}\n", first.pdg, second.pdg, first.energy,
                      second.energy, first.lhaid, second.lhaid, run.weighting, run.processes.size());
  for (const RunInfo::Process& process : run.processes) {
    text += fmt::format("{:.10e} {:.10e} {:.10e} {}\n", process.cross_section, process.error,
                        process.max_weight, process.id);
  }
  return text + fmt::format("<generator name=\"ampforge\" version=\"{}\"></generator>\n</init>\n", version());
}

std::string lhe_events(const RunInfo& run, std::span<const Event> events, std::uint64_t /*first*/) {
  const WeightLines weights(run.weights);
  std::string text;
  std::vector<char> buffer;
  for (const Event& event : events) {
    const std::size_t room =
        (2 + event.particles.size() + event.clustering.size()) * longest_line + weights.room();
    if (buffer.size() < room) buffer.resize(room);
    char* out = put_line(put(buffer.data(), "<event>\n"), static_cast<int>(event.particles.size()),
                         event.process, event.weight, event.scale, event.alpha_qed, event.alpha_s);
    for (const EventParticle& p : event.particles) {
      out =
          put_line(out, p.pdg, p.status, p.mothers[0], p.mothers[1], p.colour[0], p.colour[1], p.momentum[1],
                   p.momentum[2], p.momentum[3], p.momentum[0], p.mass, p.lifetime, p.helicity);
    }
    out = put_merging(out, event);
    if (!run.weights.empty()) out = put(weights.put(put(out, "<rwgt>\n"), event.weights), "</rwgt>\n");
    const auto size = static_cast<std::size_t>(put(out, "</event>\n") - buffer.data());
    if (text.empty()) text.reserve((size + size / 4) * events.size());
    text.append(buffer.data(), size);
  }
  return text;
}

}  // namespace ampforge::io
