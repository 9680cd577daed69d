#include "io/lhe_format.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <locale>

#include "core/error.hpp"

namespace ampforge::io {
namespace {

constexpr int digits = 11;
constexpr std::size_t longest_word = 20;                 // "-1.2345678901e-308" and a space.
constexpr std::size_t longest_line = 13 * longest_word;  // With room for a particle's cluster scale.

char* put(char* out, std::string_view text) { return std::ranges::copy(text, out).out; }

char* put(char* out, int value) {
  out = std::to_chars(out, out + longest_word, value).ptr;
  return put(out, " ");
}

/// As %.11g prints it. Common sizes go through an integer, which is four times as fast as the library.
char* put(char* out, double value) {
  static constexpr std::array<double, 15> powers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                                 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
  if (value == 0) return put(out, "0 ");
  const double size = std::abs(value);
  if (!(size >= 1e-3 && size < 1e4)) {
    if (!std::isfinite(value)) throw RunError("an event holds the number {}; no file is written", value);
    return put(std::to_chars(out, out + longest_word, value, std::chars_format::general, digits).ptr, " ");
  }
  int decimals = digits - 4;
  for (const double decade : {1e3, 1e2, 1e1, 1e0, 1e-1, 1e-2}) decimals += size < decade ? 1 : 0;
  if (value < 0) out = put(out, "-");
  // The leading 1 keeps the zeros of a number below one, and makes room for the point.
  const int length = std::max(digits, decimals + 1);
  const auto scaled = static_cast<std::uint64_t>(std::llrint(size * powers[decimals]));
  if (static_cast<double>(scaled) >= powers[length]) return put(out, powers[length - decimals]);
  char* end = std::to_chars(out, out + longest_word, scaled + static_cast<std::uint64_t>(powers[length])).ptr;
  char* point = end - decimals - 1;
  for (char* digit = out; digit != point; ++digit) digit[0] = digit[1];
  *point = '.';
  while (end[-1] == '0') --end;
  return put(end[-1] == '.' ? end - 1 : end, " ");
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

/// With '?' for each byte that is no part of a UTF-8 character, or a control character that XML forbids.
std::string valid_characters(std::string text) {
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const std::u8string bytes(text.begin(), text.end());
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::mbstate_t state{};
    at += utf8.length(state, bytes.data() + at, bytes.data() + bytes.size(), bytes.size());
    if (at < text.size()) text[at] = '?';
  }
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' && c != '\t' && c != '\r' && c != '\n'; }, '?');
  return text;
}

}  // namespace

std::string format_events(std::span<const Event> events) {
  std::size_t lines = 0;
  for (const Event& event : events) lines += 2 + event.particles.size() + event.clustering.size();
  std::string text(lines * longest_line, '\0');
  char* out = text.data();
  for (const Event& event : events) {
    out = put_line(put(out, "<event>\n"), static_cast<int>(event.particles.size()), event.process,
                   event.weight, event.scale, event.alpha_qed, event.alpha_s);
    for (const EventParticle& p : event.particles) {
      out =
          put_line(out, p.pdg, p.status, p.mothers[0], p.mothers[1], p.colour[0], p.colour[1], p.momentum[1],
                   p.momentum[2], p.momentum[3], p.momentum[0], p.mass, p.lifetime, p.helicity);
    }
    out = put(put_merging(out, event), "</event>\n");
  }
  return {text.data(), out};
}

std::string xml_text(std::string_view text) {
  std::string result;
  for (const char c : valid_characters(std::string(text))) {
    switch (c) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += result.ends_with("]]") ? "&gt;" : ">"; break;
      default: result += c;
    }
  }
  return result;
}

std::string cdata_section(std::string_view lines) {
  std::string result = "<![CDATA[\n";
  for (const char c : valid_characters(std::string(lines))) {
    if ((result.ends_with('<') && c != '=' && c > ' ') || (result.ends_with("]]") && c == '>')) result += ' ';
    result += c;
  }
  return result + "]]>\n";
}

}  // namespace ampforge::io
